"""What one line of a loop costs the host, on arrays too small for their size to matter."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from harness import check, chosen_rows, header, on_nvidia, resident, row, seconds, waiter
from peers import PEER, peer

import gpuarr as ga

Places = Iterable[tuple[int, int]]

ROWS, LENGTH = 2000, 100
LINES_PER_CALL = 200
rng = np.random.default_rng(0)
DATA = rng.random((ROWS, LENGTH)), rng.random(LENGTH)
PLACES = rng.permutation(list(itertools.product(range(ROWS), range(1, LENGTH + 1)))).tolist()
"""More of them than a cache holds, so that each line meets a new offset and length."""

# Each function runs its line once for each place, and returns the last result.


def record_product(xp: Any, a: Any, v: Any, places: Places) -> Any:
    for _ in places:
        result = v * v
    return result


def take_slice(xp: Any, a: Any, v: Any, places: Places) -> Any:
    for i, j in places:
        result = a[i, :j]
    return result


def record_slices(xp: Any, a: Any, v: Any, places: Places) -> Any:
    for i, j in places:
        result = a[i, :j] + 2 * v[:j]
    return result


def evaluate_product(xp: Any, a: Any, v: Any, places: Places) -> Any:
    if xp is not ga:
        return record_product(xp, a, v, places)
    for _ in places:
        result = v * v
        ga.evaluate(result)
    return result


def read_sum(xp: Any, a: Any, v: Any, places: Places) -> Any:
    for _ in places:
        result = float(v.sum())
    return result


def update_slice(xp: Any, a: Any, v: Any, places: Places) -> Any:
    for i, j in places:
        a[i, :j] += 2 * v[:j]
    return a


RECORDED = {
    "record v * v": record_product,
    "slice A[i, :j]": take_slice,
    "record A[i, :j] + 2 * v[:j]": record_slices,
}
"""They launch nothing, so on any device the peer is NumPy."""
LAUNCHED = {
    "evaluate v * v": (evaluate_product, 1.3),
    "read float(v.sum())": (read_sum, 1.2),
    "update A[i, :j] += 2 * v[:j]": (update_slice, 3),
}
"""With the targets against CuPy."""


def line_seconds(xp: Any, loop: Any) -> float:
    arrays, places = [resident(xp, each) for each in DATA], itertools.cycle(PLACES)
    first = PLACES[-LINES_PER_CALL:]
    check(loop(xp, *arrays, first), loop(np, *(each.copy() for each in DATA), first), 1e-14)
    time = seconds(lambda: loop(xp, *arrays, itertools.islice(places, LINES_PER_CALL)), waiter(xp))
    return time / LINES_PER_CALL


def main() -> None:
    options = chosen_rows(argparse.ArgumentParser(description=__doc__), [*RECORDED, *LAUNCHED])
    header(f"One line, on up to {LENGTH} float64")
    for name in options.rows:
        if name in RECORDED:
            loop = RECORDED[name]
            row(name, line_seconds(ga, loop), "NumPy", line_seconds(np, loop), 0.5)
        else:
            loop, target = LAUNCHED[name]
            times = line_seconds(ga, loop), PEER, line_seconds(peer, loop)
            row(name, *times, target if on_nvidia() else None)


if __name__ == "__main__":
    main()
