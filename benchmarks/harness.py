"""What the benchmark scripts share: timing against a peer in the same run, and the table."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import gpuarr as ga
from gpuarr._runtime.figures import figure

_BATCHES = 7
_BATCH_SECONDS = 0.02


def on_nvidia() -> bool:
    return ga.current_device().vendor == "nvidia"


def seconds(work: Callable[[], object], wait: Callable[[], object] = lambda: None) -> float:
    """The median time of one call, over batches that each end with `wait`."""

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        return (time.perf_counter() - start) / calls

    batch(2)  # Builds kernels and fills memory pools.
    calls = max(1, int(_BATCH_SECONDS / batch(1)))
    return statistics.median(batch(calls) for _ in range(_BATCHES))


def gpuarr_seconds(work: Callable[[], ga.Array]) -> float:
    """Each call's result is evaluated, so that none is dropped as unused."""
    return seconds(lambda: ga.evaluate(work()), ga.synchronize)


def cupy_seconds(work: Callable[[], object]) -> float:
    import cupy

    return seconds(work, cupy.cuda.Device().synchronize)


def check(result: Any, expected: Any, tolerance: float = 0.0) -> None:
    """Stop unless the largest error, relative to the largest value, is within `tolerance`."""
    ours, theirs = (x.get() if hasattr(x, "get") else np.asarray(x) for x in (result, expected))
    if ours.shape != theirs.shape:
        raise SystemExit(f"Wrong result: shape {ours.shape}, not {theirs.shape}")
    if not np.array_equal(ours, theirs):
        error = np.abs(ours - theirs).max() / np.abs(theirs).max()
        if not error <= tolerance:
            raise SystemExit(f"Wrong result: error {error:.3g}, tolerance {tolerance:.3g}")


def header(title: str) -> None:
    print(f"\n{title}, on {ga.current_device().name}\n")
    print("| Work | gpuarr | Peer | Peer's time | Ratio | Target |\n|---|---|---|---|---|---|")


def row(work: str, ours: float, peer: str, theirs: float, target: float | None = None) -> None:
    """Print a line of a Markdown table. The ratio is the peer's time over ours."""
    ratio = theirs / ours
    goal = "" if target is None else f"{target:.2f}" + " (missed)" * (ratio < target)
    cells = (work, _duration(ours), peer, _duration(theirs), figure(ratio), goal)
    print(f"| {' | '.join(cells)} |", flush=True)


def _duration(value: float) -> str:
    if value >= 1:
        return f"{value:.2f} s"
    return f"{value * 1e3:.3g} ms" if value >= 1e-3 else f"{value * 1e6:.3g} µs"
