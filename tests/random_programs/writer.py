"""Writes statements and their operands. An operand is a piece of source, such as `x1[2:5].T`."""

import itertools
import operator
import random

import numpy as np

from .session import REFUSALS, Session
from .themes import SYMBOLS


class RefusedError(Exception):
    """NumPy refused a statement, so the rest of the step cannot be written."""


def along(axis, index):
    """The source of a key that applies `index` to one axis."""
    return ":, " * axis + str(index)


def resized(shape, axis, length):
    return (*shape[:axis], length, *shape[axis + 1 :])


class Writer:
    def __init__(self, seed, theme, movers):
        self.random, self.theme, self.movers = random.Random(seed), theme, movers
        self.choice, self.between = self.random.choice, self.random.randint
        self.program, self.session, self.numbers = [], Session(np), itertools.count()
        self.whole = (theme.side,) * theme.rank
        self.has_special_values = self.coin(0.4)
        self.pool = []
        """The names of the arrays that later steps pick their operands from."""
        self.temporaries = []
        for dtype, order in ((theme.dtype, "C"), (theme.dtype, "F"), (theme.other_dtype, "C")):
            self.keep(self.data(dtype, self.whole, order))

    # Statements

    def do(self, *lines):
        self.program.append("\n".join(lines))
        self.session.execute(self.program[-1])
        if error := self.session.errors.get(self.session.line):
            assert issubclass(error[0], REFUSALS), (self.program[-1], error)
            raise RefusedError

    def let(self, source):
        """Give a value a name that lasts for this step, and sometimes longer."""
        name = f"t{next(self.numbers)}"
        self.do(f"{name} = {source}")
        self.temporaries.append(name)
        return name

    def keep(self, source):
        """Give a value a name, which later steps use if it is like the theme's arrays."""
        name = f"x{next(self.numbers)}"
        self.do(f"{name} = {source}")
        array = self.value(name)
        if array.ndim == self.theme.rank and array.dtype in self.theme.dtypes:
            self.pool.append(name)
        return name

    def end_step(self):
        if self.temporaries and self.coin(0.8):
            self.do(f"del {', '.join(self.temporaries)}")
        self.temporaries = []

    def assign(self, target, source):
        is_vector = self.value(target).ndim == 1
        self.do(f"{target}[...] = {f'old({source})' if is_vector else source}")

    def update(self, target, source, dtype):
        """The statement that combines `source` into `target`, which is a subscript."""
        name = self.theme.binary[dtype.kind]
        if name in SYMBOLS:
            return f"{target} {SYMBOLS[name]}= {source}"
        return f"xp.{name}({target}, {source}, out={target})"

    # What NumPy has

    def value(self, source):
        try:
            with np.errstate(all="ignore"):
                return eval(source, self.session.names)
        except REFUSALS:
            self.do(source)  # gpuarr must refuse it too.
            raise

    def dtype(self, source):
        return self.value(source).dtype

    # Choices

    def coin(self, chance=0.5):
        return self.random.random() < chance

    def axis(self):
        return self.random.randrange(self.theme.rank)

    def shape(self, may_be_empty=True):
        side = self.theme.side
        if self.coin(0.4):
            return self.whole
        sides = [side, side - 1, side - 1, side // 2, self.between(1, side)]
        shape = tuple(self.choice(sides) for _ in self.whole)
        return resized(shape, self.axis(), 0) if may_be_empty and self.coin(0.05) else shape

    # Operands

    def data(self, dtype, shape, order="C", maker="data"):
        seed = self.random.randrange(1000)
        return f"{maker}({seed}, '{dtype}', {shape}, '{order}', {self.has_special_values})"

    def scalar(self, dtype):
        """A Python number. There are few, so that two in one expression are often equal."""
        whole = self.between(1, 4)
        numbers = {"b": whole > 2, "f": round(whole / 3, 2), "c": complex(whole / 4, -1)}
        return repr(numbers.get(dtype.kind, whole))

    def pick(self, shape, dtype=None):
        """A writeable view of that shape, of any array that is large enough. New ones come more."""
        names = self.pool + self.pool[3:][-2:] * 2
        views = [name + end for name in names for end in ("", "", "", ".T")]
        name, array = self.choice(
            [
                (view, array)
                for view, array in zip(views, map(self.value, views), strict=True)
                if all(map(operator.ge, array.shape, shape)) and array.flags.writeable
                if dtype is None or array.dtype == dtype
            ]
        )
        return self.part(name, array.shape, shape)

    def part(self, source, have, want):
        key = ", ".join(map(self._slice, have, want))
        return f"{source}[{key}]" if key.strip(":, ") else source

    def _slice(self, have, want):
        if not want:
            return "1:1"
        step = self.choice([s for s in [1] * 10 + [2, -1] if (want - 1) * s < have])
        span = (want - 1) * abs(step) + 1
        start = self.random.randrange(have - span + 1)
        if step < 0:
            return f"{start + span - 1}:{start - 1 if start else ''}:-1"
        return ":" if want == have else f"{start}:{start + span}" + ":2" * (step == 2)

    def square(self):
        """The name of a small square view, its side and its dtype, whatever the theme's rank."""
        rank, side = self.theme.rank, min(self.theme.side, self.between(3, 6))
        if rank == 1:
            source = f"{self.pick((side * side,), self.theme.dtype)}.reshape({side}, {side})"
        else:
            view = self.pick((1,) * (rank - 2) + (side, side), self.theme.dtype)
            source = f"{view}[{'0, ' * (rank - 2)}...]"
        return self.let(source), side, self.theme.dtype

    def apply(self, dtype, a, b):
        """The theme's operation for that dtype."""
        name = self.theme.binary[dtype.kind]
        if name in SYMBOLS and self.theme.has_operators:
            return f"({a} {SYMBOLS[name]} {b})"
        return f"xp.{name}({a}, {b})"

    def combine(self, a, b):
        return self.apply(np.result_type(self.value(a), self.value(b)), a, b)

    def blend(self, dtype, a, b):
        """A mixture that can be fed back for long, without overflow or loss of either operand."""
        if dtype.kind in "bc":
            return f"xp.not_equal({a}, {b})" if dtype.kind == "b" else f"xp.subtract({b}, {a})"
        weight = self.between(2, 8) / 10 if dtype.kind == "f" else self.choice([3, 5, 7])
        if self.theme.has_operators:
            return f"({a} + ({b} - {a}) * {weight})"
        return f"xp.add({a}, xp.multiply(xp.subtract({b}, {a}), {weight}))"

    def operand(self, shape, dtype):
        """A scalar, a view to broadcast, or a view of the same shape."""
        if self.coin(0.15):
            return self.scalar(dtype)
        dtype = dtype if dtype in self.theme.dtypes[:2] else None
        return self.pick(resized(shape, self.axis(), 1) if self.coin(0.12) else shape, dtype)

    def pending(self, shape, dtype=None):
        """One operation, which gpuarr only records."""
        first = self.pick(shape, dtype)
        return self.combine(first, self.operand(shape, dtype or self.dtype(self.pick(shape))))

    def moved(self, shape, dtype=None, depth=1):
        """A pending result, seen through some of the theme's views and rearrangements."""
        if not depth or 0 in shape:
            return self.pending(shape, dtype)
        return self.choice(self.movers)(self, shape, lambda of: self.moved(of, dtype, depth - 1))

    def expression(self, shape, dtype=None):
        if self.coin(0.7):
            return self.pending(shape, dtype)
        moved = self.moved(shape, dtype, self.choice([1, 1, 2]))
        return self.combine(moved, self.pick(shape, dtype))

    def anything(self, shape, dtype=None):
        return self.choice([self.pick, self.pending])(shape, dtype)

    def condition(self, shape):
        source = self.pick(shape)
        return f"({source}{'.real' * (self.dtype(source).kind == 'c')} > 0)"

    def target(self, shape=None):
        """A view to write to, with its shape and dtype."""
        shape = shape or self.shape()
        dtype = self.choice(self.theme.dtypes[:2])
        return self.pick(shape, dtype), shape, dtype
