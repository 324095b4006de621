"""CuPy's helpers for code that serves several array libraries."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.array import Array
from .._numpy.io.on_host import downloaded
from .._numpy.io.transfer import copyto


def asnumpy(
    a: Any,
    stream: None = None,
    order: str = "C",
    out: NDArray[Any] | None = None,
    *,
    blocking: bool = True,
) -> NDArray[Any]:
    """`a` as a NumPy array. Of a device array, CuPy's too, it is a copy that the caller owns."""
    if stream is not None:
        raise ValueError("gpuarr has no streams: each device has one queue. Leave out stream=.")
    if _is_cupys(a):
        return a.get(order=order, out=out)  # type: ignore[no-any-return]
    if out is None:
        layout: Any = order
        if isinstance(a, Array):  # The device rearranges the elements faster than the host.
            return a.astype(a.dtype, order, copy=False).to_numpy()
        return np.asarray(downloaded(a), order=layout)
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out= must be a NumPy array, not a {type(out).__name__}")
    if out.shape != np.shape(a):
        raise ValueError(f"out= has shape {out.shape}, but the array has shape {np.shape(a)}")
    copyto(out, a, "no")
    return out


def get_array_module(*args: Any) -> ModuleType:
    """`gpuarr` if any argument is its array, `cupy` if any is CuPy's, and otherwise `numpy`."""
    for each in args:
        # The sparse matrices of `gpuarr.scipy` hold their values in `data`.
        is_sparse = type(each).__module__.startswith("gpuarr.")
        if isinstance(each, Array) or (is_sparse and isinstance(getattr(each, "data", 0), Array)):
            return sys.modules["gpuarr"]
    return sys.modules["cupy"] if any(map(_is_cupys, args)) else np


def _is_cupys(value: object) -> bool:
    """Without importing CuPy: if nobody has, there are none of its arrays."""
    return isinstance(value, getattr(sys.modules.get("cupy"), "ndarray", ()))
