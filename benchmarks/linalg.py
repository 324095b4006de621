"""Factorisations and linear systems, against NumPy and on NVIDIA against CuPy too."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import check, cupy_seconds, gpuarr_seconds, header, on_nvidia, row

import gpuarr as ga

SIZE, TALL, STACK = (8192, 10**6, 10**6) if on_nvidia() else (2048, 10**5, 10**5)
RNG = np.random.default_rng(0)


def numpy_seconds(work: Callable[[], object]) -> float:
    """The best of three calls, or of fewer once they have taken five seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(
    name: str,
    work: Callable[..., Any],
    *data: np.ndarray,
    tolerance: float,
    is_target: bool = False,
) -> None:
    """`work(xp, *arrays)` returns one array, which is checked against the first peer's."""
    arrays = [ga.asarray(each) for each in data]
    result, ours = work(ga, *arrays), gpuarr_seconds(lambda: work(ga, *arrays))
    if on_nvidia():
        import cupy

        theirs = [cupy.asarray(each) for each in data]
        check(result, work(cupy, *theirs), tolerance)
        peer_time = cupy_seconds(lambda: work(cupy, *theirs))
        row(name, ours, "CuPy", peer_time, 0.3 if is_target else None)
    else:
        check(result, work(np, *data), tolerance)
    if is_target or not on_nvidia():
        target = (4 if on_nvidia() else 0.5) if is_target else None
        row(name, ours, "NumPy", numpy_seconds(lambda: work(np, *data)), target)


def cholesky(xp: Any, a: Any) -> Any:
    return xp.linalg.cholesky(a)


def solve(xp: Any, a: Any, b: Any) -> Any:
    return xp.linalg.solve(a, b)


def q_of_qr(xp: Any, a: Any) -> Any:
    return xp.linalg.qr(a)[0]


def singular_values_and_vectors(xp: Any, a: Any) -> Any:
    """Only the values are compared, since the signs of the vectors are free."""
    return xp.linalg.svd(a, full_matrices=False)[1]


def main() -> None:
    header("Linear algebra")
    a, b = RNG.standard_normal((SIZE, SIZE)), RNG.standard_normal(SIZE)
    definite = a + a.T + 4 * SIZE**0.5 * np.eye(SIZE)
    compare(f"cholesky, {SIZE}² float64", cholesky, definite, tolerance=1e-13, is_target=True)
    compare(f"solve, {SIZE}² float64", solve, a, b, tolerance=1e-8, is_target=True)

    half = SIZE // 2
    compare(f"qr, {half}² float64", q_of_qr, a[:half, :half].copy(), tolerance=1e-10)
    tall = RNG.standard_normal((TALL, 256), np.float32)
    compare(f"thin svd, {TALL:,} x 256 float32", singular_values_and_vectors, tall, tolerance=1e-4)
    stack = RNG.standard_normal((STACK, 4, 4)) + 8 * np.eye(4)
    sides = RNG.standard_normal((STACK, 4, 1))
    compare(f"solve, {STACK:,} stacked 4 x 4 float64", solve, stack, sides, tolerance=1e-11)


if __name__ == "__main__":
    main()
