"""Scans, masks, gathers and histograms, against CuPy or NumPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from harness import check, cupy_seconds, gpuarr_seconds, header, on_nvidia, row, seconds

import gpuarr as ga

if on_nvidia():
    import cupy as peer

    PEER, peer_seconds, POWER = "CuPy", cupy_seconds, 26
else:
    peer, PEER, peer_seconds, POWER = np, "NumPy", seconds, 23

SIZE = 1 << POWER


def compare(
    name: str, work: Callable[..., Any], *operands: tuple[ga.Array, Any], target: float
) -> None:
    ours, theirs = zip(*operands, strict=True)
    time = gpuarr_seconds(lambda: work(ga, *ours))
    row(name, time, PEER, peer_seconds(lambda: work(peer, *theirs)), target)


def compare_exact(
    name: str, work: Callable[..., Any], *operands: tuple[ga.Array, Any], target: float
) -> None:
    ours, theirs = zip(*operands, strict=True)
    check(work(ga, *ours), work(peer, *theirs))
    compare(name, work, *operands, target=target)


def on_both(data: np.ndarray) -> tuple[ga.Array, Any]:
    return ga.asarray(data), peer.asarray(data)


def main() -> None:
    header(f"Indexing, 2^{POWER} float32")
    rng = np.random.default_rng(0)
    data = rng.random(SIZE, np.float32)
    x, mask = on_both(data), on_both(data < 0.5)
    indices = on_both(rng.integers(0, SIZE, SIZE))
    usual, for_histogram = (0.6, 0.7) if on_nvidia() else (0.8, 1)

    # A float32 peer drifts, so the reference is the sum in float64, after each 64 elements.
    check(x[0].cumsum()[63::64], data.reshape(-1, 64).sum(1, np.float64).cumsum(), 1e-5)
    compare("cumsum", lambda xp, x: x.cumsum(), x, target=usual)
    compare_exact("x[mask], half true", lambda xp, x, mask: x[mask], x, mask, target=usual)
    compare_exact("x[indices], random", lambda xp, x, i: x[i], x, indices, target=usual)
    compare_exact(
        "histogram, 256 bins", lambda xp, x: xp.histogram(x, 256)[0], x, target=for_histogram
    )


if __name__ == "__main__":
    main()
