"""Sorting and random numbers, against CuPy or NumPy's stable sort."""

from __future__ import annotations

from typing import Any

import numpy as np
from harness import check, cupy_seconds, gpuarr_seconds, header, on_nvidia, row, seconds

import gpuarr as ga

if on_nvidia():
    import cupy as peer

    PEER, peer_seconds, POWER, STABLE = "CuPy", cupy_seconds, 26, {}
else:
    peer, PEER, peer_seconds, POWER, STABLE = np, "NumPy", seconds, 23, {"kind": "stable"}

SIZE = 2**POWER


def sorting(name: str, data: np.ndarray, goal: float | None = None) -> None:
    ours, theirs = ga.asarray(data), peer.asarray(data)
    function, peer_function = getattr(ga, name), getattr(peer, name)
    check(function(ours), peer_function(theirs, **STABLE))
    rows = f" in rows of {data.shape[-1]}" if data.ndim > 1 else ""
    time = gpuarr_seconds(lambda: function(ours))
    peer_time = peer_seconds(lambda: peer_function(theirs, **STABLE))
    row(f"{name}, 2^{POWER} {data.dtype}{rows}", time, PEER, peer_time, goal)


def estimate_pi(rng: Any, dtype: type) -> float:
    x, y = rng.random(SIZE, dtype=dtype), rng.random(SIZE, dtype=dtype)
    return 4 * int((x * x + y * y < 1).sum()) / SIZE


def mean_square(rng: Any, dtype: type) -> float:
    x = rng.standard_normal(SIZE, dtype=dtype)
    return float((x * x).mean())


def sampling(name: str, work: Any, dtype: type, expected: float, goal: float | None) -> None:
    ours, theirs = ga.random.default_rng(0), peer.random.default_rng(0)
    for rng in (ours, theirs):
        check(work(rng, dtype), expected, 7 / SIZE**0.5)  # At least five standard deviations.
    time, peer_time = seconds(lambda: work(ours, dtype)), peer_seconds(lambda: work(theirs, dtype))
    row(f"{name}, 2^{POWER} {np.dtype(dtype)}", time, PEER, peer_time, goal)


def main() -> None:
    header("Sorting and random numbers")
    data = np.random.default_rng(0).standard_normal(SIZE, np.float32)
    for name in ("sort", "argsort"):
        sorting(name, data, 0.4 if on_nvidia() else 1)
    for length in (16, 1024):
        sorting("sort", data.reshape(-1, length))
    for dtype in (np.float32, np.float64):
        sampling("Monte Carlo pi", estimate_pi, dtype, np.pi, 2)
    sampling("mean square of normals", mean_square, np.float32, 1, None)


if __name__ == "__main__":
    main()
