"""Sums of exponentials. The largest exponent is taken out first, so that nothing overflows."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from ..._numpy.data_types.casting import astype, result_type
from ..._numpy.indexing.selection import where
from ..._numpy.manipulation.joining import atleast_1d
from ..._numpy.manipulation.shapes import broadcast_arrays, squeeze
from ..._numpy.math.elementwise import exp, isfinite, log, log1p, sign
from ..._numpy.ufuncs.reduce import Axis


def logsumexp(
    a: Any, axis: Axis = None, b: Any = None, keepdims: bool = False, return_sign: bool = False
) -> Array | tuple[Array, Array]:
    """`log(sum(b * exp(a)))`. With `return_sign`, that of the sum's size, and the sum's sign."""
    a, b = _exponents_and_weights(a, b)
    if b is not None:
        a = where(b == 0, -np.inf, a)  # Even an infinite or NaN exponent then adds nothing.
    largest = a.real.max(axis, keepdims=True, initial=-np.inf)
    shift = _finite_or_zero(largest)
    terms = exp(a - shift) if b is None else b * exp(a - shift)
    if a.dtype.kind == "c":
        total = terms.sum(axis, keepdims=True)
        logarithm = log(abs(total) if return_sign else total)
    else:
        # The other terms are summed apart from the largest, which would round them away.
        is_largest = a == largest
        lead = where(is_largest, terms, 0).sum(axis, keepdims=True)
        rest = where(is_largest, 0, terms).sum(axis, keepdims=True)
        total = lead + rest
        lead_size, total_size = (abs(lead), abs(total)) if return_sign else (lead, total)
        logarithm = where(
            abs(rest) < abs(lead) / 2, log(lead_size) + log1p(rest / lead), log(total_size)
        )
    if not keepdims:
        logarithm, shift, total = (squeeze(each, axis) for each in (logarithm, shift, total))
    if not return_sign:
        return logarithm + shift
    return logarithm + shift, sign(total) if a.size else sign(logarithm)


def softmax(x: Any, axis: Axis = None) -> Array:
    """`exp(x) / sum(exp(x))`."""
    x = _inexact(x)
    powers = exp(x - x.max(axis, keepdims=True))
    shares: Array = powers / powers.sum(axis, keepdims=True)
    return shares


def log_softmax(x: Any, axis: Axis = None) -> Array:
    """`log(softmax(x))`, which stays finite where `softmax` underflows."""
    x = _inexact(x)
    shifted = x - _finite_or_zero(x.max(axis, keepdims=True))
    logarithms: Array = shifted - log(exp(shifted).sum(axis, keepdims=True))
    return logarithms


def _exponents_and_weights(a: Any, b: Any) -> tuple[Array, Array | None]:
    """In one inexact dtype and one shape, of at least one dimension."""
    given = [a] if b is None else [a, b]
    arrays = as_arrays(*given)
    # A Python number adapts to the other's dtype.
    kinds = [
        x if type(x) in (int, float, complex) else y for x, y in zip(given, arrays, strict=True)
    ]
    dtype = result_type(*kinds, 1.0)
    first, *others = broadcast_arrays(*(atleast_1d(astype(x, dtype, copy=False)) for x in arrays))
    return first, others[0] if others else None


def _inexact(x: Any) -> Array:
    """In the dtype that `exp` gives. A difference of integers could wrap around."""
    array = as_array(x)
    return astype(array, result_type(array, np.float16), copy=False)


def _finite_or_zero(x: Array) -> Array:
    return where(isfinite(x), x, 0)
