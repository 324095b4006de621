"""Sorting and random numbers, against CuPy or NumPy's stable sort."""

from __future__ import annotations

from typing import Any

import numpy as np
from harness import check, header, on_nvidia, row, seconds
from peers import PEER, compare, peer, peer_seconds

import gpuarr as ga

POWER = 26 if on_nvidia() else 23
SIZE = 2**POWER


def sorting(name: str, data: np.ndarray, goal: float | None = None) -> None:
    def work(xp: Any, x: Any) -> Any:
        return getattr(xp, name)(x, **({"kind": "stable"} if xp is np else {}))

    rows = f" in rows of {data.shape[-1]}" if data.ndim > 1 else ""
    compare(f"{name}, 2^{POWER} {data.dtype}{rows}", work, [data], goal)


def estimate_pi(rng: Any, dtype: type) -> float:
    x, y = rng.random(SIZE, dtype=dtype), rng.random(SIZE, dtype=dtype)
    return 4 * int((x * x + y * y < 1).sum()) / SIZE


def monte_carlo(dtype: type) -> None:
    ours, theirs = ga.random.default_rng(0), peer.random.default_rng(0)
    for rng in (ours, theirs):
        check(estimate_pi(rng, dtype), np.pi, 3 / SIZE**0.5)  # Over five standard deviations.
    time = seconds(lambda: estimate_pi(ours, dtype))
    peer_time = peer_seconds(lambda: estimate_pi(theirs, dtype))
    row(f"Monte Carlo pi, 2^{POWER} {np.dtype(dtype)}", time, PEER, peer_time, 2)


def main() -> None:
    header("Sorting and random numbers")
    data = ga.random.default_rng(0).standard_normal(SIZE, np.float32).to_numpy()
    for name in ("sort", "argsort"):
        sorting(name, data, 0.4 if on_nvidia() else 1)
    sorting("sort", data.reshape(-1, 1024))
    for dtype in (np.float32, np.float64):
        monte_carlo(dtype)


if __name__ == "__main__":
    main()
