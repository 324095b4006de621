"""Loops through a data region, against the same loops on device arrays."""

from __future__ import annotations

import statistics
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import check, gpuarr_seconds, header, row

import gpuarr as ga
from gpuarr._diagnostics.bench.workloads import jacobi_step, smooth_step
from gpuarr._runtime import profile

ON_CPU = ga.current_device().kind == "CPU"
STEPS, ROUNDS = 10 if ON_CPU else 100, 9
TARGET = 1 / 1.05
Step = Callable[[Any, Any], object]
rng = np.random.default_rng(0)


def loop(step: Callable[[], object]) -> float:
    """The seconds of one step."""
    ga.synchronize()
    start = time.perf_counter()
    for _ in range(STEPS):
        step()
    ga.synchronize()
    return (time.perf_counter() - start) / STEPS


def verify(step: Step, written: np.ndarray, other: np.ndarray, values_read: int) -> None:
    """A region gives NumPy's result, with one upload per input and one download per output."""
    ours, theirs, their_other = written.copy(), written.copy(), other.copy()
    with ga.profile() as p, ga.data(copy=[ours], copyin=[other]):
        for _ in range(2):
            step(ga.present(ours), ga.present(other))
    for _ in range(2):
        step(theirs, their_other)
    check(ours, theirs, 10 * np.finfo(ours.dtype).eps)
    moved = p.uploads, p.bytes_uploaded, p.downloads, p.bytes_downloaded
    if moved != (2, 2 * ours.nbytes, 1 + 2 * values_read, ours.nbytes + 16 * values_read):
        raise SystemExit(f"Unexpected transfers:\n{p}")


def compare(name: str, step: Step, data: np.ndarray, values_read: int) -> None:
    written, other = data
    verify(step, written, other, values_read)

    def on_device_arrays() -> tuple[float, float]:
        theirs[...] = written  # So that both upload memory in the same state.
        start = time.perf_counter()
        x, y = ga.asarray(theirs), ga.asarray(other)
        each = loop(lambda: step(x, y))
        ga.copyto(theirs, x)
        return each, time.perf_counter() - start

    def in_a_region() -> tuple[float, float]:
        ours[...] = written
        start = time.perf_counter()
        with ga.data(copy=[ours], copyin=[other]):
            each = loop(lambda: step(ga.present(ours), ga.present(other)))
        return each, time.perf_counter() - start

    ours, theirs = written.copy(), written.copy()
    # The two take turns, so that a drifting clock rate favours neither.
    rounds = [(*in_a_region(), *on_device_arrays()) for _ in range(ROUNDS)]
    check(ours, theirs)
    our_step, our_whole, their_step, their_whole = map(statistics.median, zip(*rounds, strict=True))
    row(f"{name}, one step", our_step, "device arrays", their_step, TARGET)
    row(f"{name}, {STEPS} steps and transfers", our_whole, "device arrays", their_whole, TARGET)


def host_costs() -> None:
    def best(statement: str, **names: object) -> float:
        return min(timeit.repeat(statement, globals=names, number=2000, repeat=15)) / 2000

    u = rng.random((10, 10), np.float32)
    x = ga.asarray(u)
    operation = gpuarr_seconds(lambda: x * x)
    switch = best("if profile.active: pass", profile=profile) - best("pass")
    print(f"\nA small operation takes {operation * 1e6:.1f} µs.")
    print(f"The test for a running profile is {switch / operation:.2%} of that.")
    with ga.profile():
        print(f"While one runs, it takes {gpuarr_seconds(lambda: x * x) * 1e6:.1f} µs.")
    with ga.data(copyin=[u]):
        for code in ("ga.present(u)", "ga.present(u[1:-1])", "with ga.data(copy=[u]): pass"):
            print(f"`{code}` in a region takes {best(code, ga=ga, u=u) * 1e6:.2f} µs.")


def main() -> None:
    header("Data regions")
    grids = rng.random((2, 5000, 5120))
    compare("jacobi", lambda u, f: jacobi_step(u, f, 1.0, 1.25, -4.6, 0.8), grids, values_read=1)
    grids = rng.random((2, 5000, 5000), np.float32)
    compare("smooth", lambda b, a: smooth_step(a, b), grids, values_read=0)
    host_costs()


if __name__ == "__main__":
    main()
