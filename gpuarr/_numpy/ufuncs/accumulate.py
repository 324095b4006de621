"""`ufunc.accumulate`, on which `cumsum` and `cumprod` are built."""

from __future__ import annotations

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.scan import scan
from ..._kernels.types import value_dtype
from .protocol import Elementwise

ASSOCIATIVE = {
    *("add", "multiply", "maximum", "minimum", "fmax", "fmin"),
    *(f"{kind}_{name}" for kind in ("logical", "bitwise") for name in ("and", "or", "xor")),
}
_PRODUCT_TOLERANCE = 0.01
"""A relative error that rounding never reaches, and that an overflow in a part exceeds."""


def accumulate(
    ufunc: Elementwise,
    array: Array,
    axis: int,
    dtype: DTypeLike | None,
    include_initial: bool = False,
) -> Array:
    name, gap = ufunc.__name__, int(include_initial)
    if not array.ndim:
        raise TypeError("cannot accumulate on a scalar")
    axis = normalize_axis_index(axis, array.ndim)
    asked = None if dtype is None else dtypes.requested(dtype, context_of(array))
    target = dtypes.chosen(None, ufunc._reduced_dtype(array.dtype, asked), context_of(array))
    array, working = array.astype(target, copy=False), value_dtype(target)
    before = (slice(None),) * axis
    if ufunc._rewrite is not None:  # It raises as NumPy does, for a negative integer exponent.
        ufunc._rewrite(ufunc._operation, [array[(*before, slice(1, None))]] * 2)
    result = scan(array, axis, name, working, gap, in_sequence=name not in ASSOCIATIVE)
    if name == "multiply" and target.kind in "fc":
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
    error, size = abs(actual - expected), abs(expected)
    is_close = (size < np.inf) & (error <= size * _PRODUCT_TOLERANCE + np.finfo(size.dtype).tiny)
    are_both_nan = (actual != actual) & (expected != expected)
    return bool((is_close | (actual == expected) | are_both_nan).all())
