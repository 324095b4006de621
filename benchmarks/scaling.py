"""Time against the number of live arrays and the length of a chain: python benchmarks/scaling.py"""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np
from harness import check, header, row, seconds

import gpuarr as ga

TARGET = 0.8
"""Level, within the noise of times of a few microseconds."""

data = np.random.default_rng(0).integers(0, 9, 100).astype(np.float32)


def evaluated(array: ga.Array) -> ga.Array:
    ga.evaluate(array)
    return array


base, x, y = (evaluated(ga.asarray(data)) for _ in range(3))

BYSTANDERS: dict[str, Callable[[], ga.Array]] = {
    "evaluated arrays": lambda: evaluated(base + base),
    "pending arrays": lambda: base + base,
    "views": lambda: base[1:],
}


def step() -> ga.Array:
    x[:10] = y[:10]
    ga.evaluate(x + y)
    return x.sum()


def step_seconds(make: Callable[[], ga.Array], count: int) -> float:
    alive = [make() for _ in range(count)]
    check(step(), data.sum())
    # `synchronize` would evaluate the pending arrays.
    time = seconds(step, ga.current_device().queue.finish)
    del alive
    return time


def chain(length: int, in_place: bool) -> ga.Array:
    total = y.copy()
    for _ in range(length):
        total = ga.add(total, y, out=total) if in_place else total + y
    return evaluated(total)


def link_seconds(length: int, in_place: bool) -> float:
    check(chain(length, in_place), data * (length + 1))
    return seconds(functools.partial(chain, length, in_place), ga.synchronize) / length


if __name__ == "__main__":
    header("A write, an addition and a sum, beside other live arrays")
    for name, make in BYSTANDERS.items():
        for count in (200, 20_000):
            many, few = step_seconds(make, count), step_seconds(make, count // 10)
            row(f"{count:,} {name}", many, f"{count // 10:,} of them", few, TARGET)
    header("One link of a chain")
    for name, in_place in (("x = x + y", False), ("x += y", True)):
        long, short = link_seconds(10_000, in_place), link_seconds(1000, in_place)
        row(f"`{name}`, 10,000 links", long, "1,000 links", short, TARGET)
