"""The library to compare with: CuPy on an NVIDIA GPU, and otherwise NumPy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from harness import check, cupy_seconds, gpuarr_seconds, on_nvidia, row, seconds

import gpuarr as ga

if on_nvidia():
    import cupy as peer

    PEER, peer_seconds = "CuPy", cupy_seconds
else:
    peer, PEER, peer_seconds = np, "NumPy", seconds


def compare(
    name: str,
    work: Callable[..., Any],
    data: Sequence[np.ndarray],
    target: float | None = None,
    tolerance: float = 0.0,
) -> None:
    """Check and time `work(xp, *arrays)` in both libraries, with the data resident."""
    ours, theirs = ([xp.asarray(each) for each in data] for xp in (ga, peer))
    check(work(ga, *ours), work(peer, *theirs), tolerance)
    time = gpuarr_seconds(lambda: work(ga, *ours))
    row(name, time, PEER, peer_seconds(lambda: work(peer, *theirs)), target)
