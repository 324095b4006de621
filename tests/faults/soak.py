"""`python soak.py N` runs N mixed operations, and prints its use of memory after each quarter.

Shapes, offsets and scalars keep changing, so that whatever is remembered for each would pile up.
It needs a process of its own, because it measures the process and empties the package's caches.
"""

import collections
import gc
import json
import random
import sys

import numpy as np
import psutil
from caches import bounded_caches, unbounded_caches

import gpuarr as ga
from gpuarr._kernels import formula

LENGTH = 4096
OPERATIONS_IN_A_ROUND = 22


class Soak:
    """The same rounds under gpuarr and NumPy. The values are small whole numbers, so exact."""

    def __init__(self, xp):
        self.xp = xp
        self.u, self.v = (xp.zeros(LENGTH, np.float32) + np.float32(each) for each in (1, 2))
        self.history = collections.deque(maxlen=300)

    def round(self, start, size, number):
        xp, u, v = self.xp, self.u, self.v
        part = slice(start, start + size)
        fresh = xp.asarray(np.full(size, number % 97, np.float32))
        total = u[part] + fresh
        self.history.append(u[start])
        v[part] = xp.minimum(total, number % 89)
        kept = v.copy()
        v[part] += 1
        u[1:] = xp.minimum(u[:-1] + kept[1:], 50 + number % 7)
        u[start] = number % 13
        rows = v[: 8 * (size // 8)].reshape(-1, 8)
        self.history.append(rows @ xp.ones((8, 8), np.float32))
        if number % 5 == 0:
            v[np.array([start, start + size])] = 3
        return float(total.sum())


def measure():
    device = ga.current_device()
    ga.synchronize()
    return {
        "resident": psutil.Process().memory_info().rss,
        "device": device.memory().peak,
        "remembered": sum(each.cache_info().currsize for each in unbounded_caches()),
        "kernels": len(device._context._kernels),
    }


def live_objects():
    """Apart from what caches with a bound hold."""
    ga.synchronize()  # A build in the background has objects of its own.
    for each in bounded_caches():
        each.cache_clear()
    formula.forget_keys()
    ga.current_device()._context.memory._classes.clear()
    gc.collect()
    return sys.getallocatedblocks()


def main(operations):
    choose = random.Random(0)
    ours, theirs = Soak(ga), Soak(np)

    def run(rounds):
        for _ in range(rounds):
            step = choose.randrange(2000), choose.randrange(600, 2000), choose.randrange(10**9)
            assert ours.round(*step) == theirs.round(*step)

    run(300)
    report = {"quarters": [], "objects": [live_objects()]}
    for _ in range(4):
        run(operations // OPERATIONS_IN_A_ROUND // 4)
        report["quarters"].append(measure())
    report["objects"].append(live_objects())
    for pair in zip((ours.u, *ours.history), (theirs.u, *theirs.history), strict=True):
        np.testing.assert_array_equal(*map(np.asarray, pair))
    print(json.dumps(report))


if __name__ == "__main__":
    main(int(float(sys.argv[1])))
