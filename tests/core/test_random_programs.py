"""Seeded random programs of views, copies, writes and reductions, against NumPy.

Each program meets new kernels, so the default run is short. GPUARR_TEST_PROGRAMS sets its length.
"""

import operator
import os
import random

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga
from gpuarr._core import evaluation

SEEDS = range(int(os.environ.get("GPUARR_TEST_PROGRAMS", "6")))
STEPS = 25
SIDE = 6


class Program:
    """The choices depend on the seed and on shapes alone, so every library runs the same code.

    All arithmetic is on int64, which wraps, so any order of summation gives the same result.
    """

    def __init__(self, xp, seed):
        self.xp, self.random = xp, random.Random(seed)
        data = np.random.default_rng(seed).integers(-9, 9, (3, SIDE, SIDE))
        self.arrays = [xp.array(data[0]), xp.array(data[1], order="F"), xp.array(data[2])]
        self.seen = []

    def run(self):
        actions = [self.view, self.copy, self.compute, self.compute, self.assign, self.assign]
        actions += [self.update, self.out, self.reduce, self.relax, self.read, self.forget]
        actions += [self.swap, self.edit]
        for _ in range(STEPS):
            self.random.choice(actions)()
        return self.seen + self.arrays

    def shape(self):
        return self.random.choice([(SIDE, SIDE)] * 3 + [(5, 5), (4, 6), (2, 3), (3, 3), (1, 4)])

    def pick(self, shape):
        """A view of that shape, of any array that is large enough."""
        options = [view for array in self.arrays for view in (array, array, array.T)]
        array = self.random.choice([a for a in options if all(np.array(a.shape) >= shape)])
        return array[tuple(map(self.cut, array.shape, shape))]

    def cut(self, have, want):
        step = self.random.choice([s for s in (1, 1, 1, 1, 2, -1) if (want - 1) * s < have])
        span = (want - 1) * abs(step) + 1
        start = self.random.randrange(have - span + 1)
        if step > 0:
            return slice(start, start + span, step)
        return slice(start + span - 1, start - 1 if start else None, step)

    def operand(self, shape):
        kind = self.random.random()
        if kind < 0.15:
            return self.random.randrange(1, 5)
        return self.pick((1, shape[1]) if kind < 0.25 else shape)

    def expression(self, shape):
        return self.pick(shape) - self.operand(shape)

    def view(self):
        view = self.pick(self.shape())
        # A reshape aliases or not by the memory order, so fix that first.
        self.arrays.append(view.copy().reshape(view.shape[::-1]) if self.coin() else view)

    def copy(self):
        self.arrays.append(self.random.choice(self.arrays).copy(self.random.choice("CK")))

    def compute(self):
        self.arrays.append(self.expression(self.shape()))

    def assign(self):
        shape = self.shape()
        self.pick(shape)[...] = self.expression(shape) if self.coin() else self.operand(shape)

    def update(self):
        shape = self.shape()
        operator.isub(self.pick(shape), self.operand(shape))

    def out(self):
        shape = self.shape()
        self.xp.subtract(self.pick(shape), self.operand(shape), out=self.pick(shape))

    def reduce(self):
        axis = self.random.choice([None, None, 0, 1])
        self.seen.append(self.random.choice(self.arrays).sum(axis))

    def relax(self):
        """A write and a sum of the same inputs, which can share a kernel."""
        shape = self.shape()
        target = self.pick(shape)
        residual = target - self.pick(shape)
        target[...] = residual
        self.seen.append(residual.sum())

    def read(self):
        self.seen.append(np.array(self.pick(self.shape())))

    def forget(self):
        if len(self.arrays) > 3:
            del self.arrays[self.random.randrange(3, len(self.arrays))]

    def swap(self):
        a, b = self.pick((1, 1)), self.pick((1, 1))
        a[0, 0], b[0, 0] = b[0, 0], a[0, 0]

    def edit(self):
        view = self.pick(self.shape())
        if self.xp is np:
            view += 1
        else:
            with view.host() as edited:
                edited += 1

    def coin(self):
        return self.random.random() < 0.5


@pytest.mark.parametrize("is_eager", [False, True], ids=["fused", "eager"])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(seed, is_eager, monkeypatch):
    monkeypatch.setattr(evaluation, "is_eager", is_eager)
    for ours, expected in zip(Program(ga, seed).run(), Program(np, seed).run(), strict=True):
        assert_same(ga.asarray(ours), expected)
