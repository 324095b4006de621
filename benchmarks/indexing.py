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
    name: str,
    work: Callable[..., Any],
    *operands: tuple[ga.Array, Any],
    targets: tuple[float, float] | None = None,
    expected: Any = None,
    tolerance: float = 0.0,
) -> None:
    """Time `work(xp, *operands)`. Unless `expected` is given, the peer's result is the reference."""
    ours, theirs = zip(*operands, strict=True)
    result, reference = work(ga, *ours), work(peer, *theirs) if expected is None else expected
    check(result, reference, tolerance)
    target = targets and targets[not on_nvidia()]
    time = gpuarr_seconds(lambda: work(ga, *ours))
    row(name, time, PEER, peer_seconds(lambda: work(peer, *theirs)), target)


def on_both(data: np.ndarray) -> tuple[ga.Array, Any]:
    return ga.asarray(data), peer.asarray(data)


def zero_small(xp: Any, x: Any) -> Any:
    x[x < 0.25] = 0
    return x


def main() -> None:
    header(f"Indexing, 2^{POWER} float32")
    rng = np.random.default_rng(0)
    data = rng.random(SIZE, np.float32)
    x, mask = on_both(data), on_both(data < 0.5)
    indices = on_both(rng.integers(0, SIZE, SIZE))
    usual = 0.6, 0.8

    exact = x[1].cumsum(dtype=np.float64)
    compare("cumsum", lambda xp, x: x.cumsum(), x, targets=usual, expected=exact, tolerance=1e-5)
    compare("x[mask], half true", lambda xp, x, mask: x[mask], x, mask, targets=usual)
    compare("x[indices], random", lambda xp, x, i: x[i], x, indices, targets=usual)
    compare("histogram, 256 bins", lambda xp, x: xp.histogram(x, 256)[0], x, targets=(0.7, 1))
    compare("cumsum down 4096 rows", lambda xp, x: x.reshape(4096, -1).cumsum(0), x, tolerance=1e-4)
    compare("x[x < 0.25] = 0", zero_small, x)


if __name__ == "__main__":
    main()
