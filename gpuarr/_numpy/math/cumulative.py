"""Running sums, products and extremes."""

from __future__ import annotations

from typing import Any

from numpy.typing import DTypeLike

from ..._core.array import Array
from ..._core.operations import as_array
from ..ufuncs.accumulate import accumulate
from ..ufuncs.output import deliver
from .elementwise import add, multiply


def cumsum(
    a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running sum along an axis, or of the flattened array."""
    return cumulative_sum(_flat_without(axis, a), axis=axis, dtype=dtype, out=out)


def cumprod(
    a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running product along an axis, or of the flattened array."""
    return cumulative_prod(_flat_without(axis, a), axis=axis, dtype=dtype, out=out)


def cumulative_sum(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """The running sum along an axis; with `include_initial`, starting from 0."""
    return deliver(accumulate(add, *_with_axis(x, axis), dtype, include_initial), out)


def cumulative_prod(
    x: Any,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    include_initial: bool = False,
) -> Array:
    """The running product along an axis; with `include_initial`, starting from 1."""
    return deliver(accumulate(multiply, *_with_axis(x, axis), dtype, include_initial), out)


def _flat_without(axis: int | None, x: Any) -> Array:
    array = as_array(x)
    return array.reshape(-1) if axis is None else array


def _with_axis(x: Any, axis: int | None) -> tuple[Array, int]:
    array = as_array(x)
    if axis is None and array.ndim > 1:
        raise ValueError("For arrays which have more than one dimension, axis= is required.")
    return array if array.ndim else array[None], axis or 0
