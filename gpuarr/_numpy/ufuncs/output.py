"""The `out=` argument."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.assignment import assign
from ..._core.layout import named_order
from ..._kernels.types import DType
from ..data_types.casting import check_cast
from ..indexing.selection import where
from ..manipulation.orders import in_order
from ..manipulation.shapes import broadcast_to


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
    target = None if out is None else as_output(out)
    if target is None:
        return result
    if target.shape != result.shape:
        raise ValueError(f"out= has shape {target.shape}, but the result has shape {result.shape}")
    check_cast(result.dtype, target.dtype, "the result")
    assign(target, result)
    return target


def store(result: Array, target: Array, mask: Any = True) -> Array:
    """Write a ufunc's result, which may be broadcast, to the `target` elements under `mask`."""
    result = broadcast_to(result, target.shape)
    with context_of(target).lock:
        assign(target, result if mask is True else where(mask, result.astype(target.dtype), target))
    return target


def in_named_order(result: Array, order: str | None, operands: Sequence[Any]) -> Array:
    """A ufunc's new result, as its `order=` asks. `A` is Fortran's if all operands have that."""
    letter = (order or "K").strip().upper()
    if letter == "A":
        arrays = [each for each in operands if isinstance(each, Array | np.ndarray)]
        letter = "F" if all(each.flags.f_contiguous for each in arrays) else "C"
    return in_order(result, named_order(letter, result.ndim, layout_of(result)))


def check_holds_no_more(out: object, dtype: DType, function: str) -> None:
    """NumPy's rule for `take` and `argmax`: the dtype of `out` must cast safely to the result's."""
    if (target := as_output(out)) is not None and not np.can_cast(target.dtype, dtype):
        raise TypeError(f"out= of {function} must be {dtype}, not {target.dtype}.")


def check_has_dtype(out: object, dtype: DType, function: str) -> None:
    """NumPy's rule for `dot`."""
    if (target := as_output(out)) is not None and target.dtype != dtype:
        raise ValueError(f"out= of {function} must be {dtype}, not {target.dtype}.")
