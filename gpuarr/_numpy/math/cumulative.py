"""Running sums, products and extremes."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import as_array
from ..._core.scan import scan
from ..._kernels.types import value_dtype
from ..ufuncs.ufunc import Ufunc, deliver
from . import elementwise
from .elementwise import add, isfinite, isnan, multiply

_ASSOCIATIVE = {
    *("add", "multiply", "maximum", "minimum", "fmax", "fmin"),
    *(f"{kind}_{name}" for kind in ("logical", "bitwise") for name in ("and", "or", "xor")),
}
_PRODUCT_TOLERANCE = 0.01
"""Far above what rounding does, and far below what a lost exponent does."""


def cumsum(
    x: Any, /, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running sum along an axis, or of the flattened array."""
    return cumulative_sum(_flat_without(axis, x), axis=axis, dtype=dtype, out=out)


def cumprod(
    x: Any, /, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running product along an axis, or of the flattened array."""
    return cumulative_prod(_flat_without(axis, x), axis=axis, dtype=dtype, out=out)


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


def accumulate(
    ufunc: Ufunc, array: Array, axis: int, dtype: DTypeLike | None, include_initial: bool = False
) -> Array:
    name, gap = ufunc.__name__, int(include_initial)
    if name not in _ASSOCIATIVE:
        raise TypeError(
            f"gpuarr does not implement {name}.accumulate. To run it on the host, pass "
            "np.asarray(x) to NumPy's."
        )
    if not array.ndim:
        raise TypeError("cannot accumulate on a scalar")
    axis = normalize_axis_index(axis, array.ndim)
    asked = None if dtype is None else dtypes.requested(dtype, context_of(array))
    target = ufunc._reduced_dtype(array.dtype, asked)
    array, working = array.astype(target, copy=False), value_dtype(target)
    result = scan(array, axis, name, working, gap)
    before = (slice(None),) * axis
    if ufunc is multiply and target.kind in "fc":
        products = result[(*before, slice(gap, None))]
        if not _continues(products.swapaxes(0, axis), array.swapaxes(0, axis)):
            result = scan(array, axis, name, working, gap, in_sequence=True)
    if include_initial:
        result[(*before, 0)] = ufunc.identity
    return result.astype(target, copy=False)


def _continues(products: Array, factors: Array) -> bool:
    """Whether each product follows from the one before it.

    The product of a part can overflow where no running product does, as after a zero.
    """
    if len(factors) < 3:
        return True
    actual, expected = products[1:], products[:-1] * factors[1:]
    error, size = elementwise.abs(actual - expected), elementwise.abs(expected)
    is_close = isfinite(size) & (error <= size * _PRODUCT_TOLERANCE + np.finfo(size.dtype).tiny)
    return bool((is_close | (actual == expected) | (isnan(actual) & isnan(expected))).all())


def _flat_without(axis: int | None, x: Any) -> Array:
    array = as_array(x)
    return array.reshape(-1) if axis is None else array


def _with_axis(x: Any, axis: int | None) -> tuple[Array, int]:
    array = as_array(x)
    if axis is None and array.ndim > 1:
        raise ValueError("For arrays which have more than one dimension, axis= is required.")
    return array if array.ndim else array[None], axis or 0
