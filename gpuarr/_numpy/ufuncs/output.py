"""The `out=` argument."""

from __future__ import annotations

import numpy as np

from ..._core.array import Array
from ..._core.assignment import assign
from ..._kernels.types import DType
from ..data_types.casting import check_cast


def as_output(out: object) -> Array | None:
    """Check an `out=` argument."""
    if isinstance(out, tuple) and len(out) == 1:
        out = out[0]
    if out is None or isinstance(out, Array):
        return out
    raise TypeError(
        f"out= must be a gpuarr array, not {type(out).__name__}. "
        "To fill a NumPy array, use gpuarr.copyto(destination, result)."
    )


def deliver(result: Array, out: object) -> Array:
    """Return `result`, or `out` after writing the result to it."""
    target = as_output(out)
    if target is None:
        return result
    if target.shape != result.shape:
        raise ValueError(f"out= has shape {target.shape}, but the result has shape {result.shape}")
    check_cast(result.dtype, target.dtype, "the result")
    assign(target, result)
    return target


def check_holds_no_more(out: object, dtype: DType, function: str) -> None:
    """NumPy's rule for `take` and `argmax`: the dtype of `out` must cast safely to the result's."""
    if (target := as_output(out)) is not None and not np.can_cast(target.dtype, dtype):
        raise TypeError(f"out= of {function} must be {dtype}, not {target.dtype}.")


def check_has_dtype(out: object, dtype: DType, function: str) -> None:
    """NumPy's rule for `dot`."""
    if (target := as_output(out)) is not None and target.dtype != dtype:
        raise ValueError(f"out= of {function} must be {dtype}, not {target.dtype}.")
