"""The functions of `emath`, whose result is complex if a real one would have a NaN.

The dtype depends on the values, so each waits for the device.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from . import elementwise


def sqrt(x: Any) -> Array:
    """The square root; complex if any element is negative."""
    return elementwise.sqrt(_complex_if_negative(x))


def log(x: Any) -> Array:
    """The natural logarithm; complex if any element is negative."""
    return elementwise.log(_complex_if_negative(x))


def log2(x: Any) -> Array:
    """The logarithm to base 2; complex if any element is negative."""
    return elementwise.log2(_complex_if_negative(x))


def log10(x: Any) -> Array:
    """The logarithm to base 10; complex if any element is negative."""
    return elementwise.log10(_complex_if_negative(x))


def logn(n: Any, x: Any) -> Array:
    """The logarithm of `x` to base `n`; complex if any element of either is negative."""
    n, x = as_arrays(n, x)
    return log(x) / log(n)


def power(x: Any, p: Any) -> Array:
    """`x ** p`; complex if any element of `x` is negative."""
    x, p = as_arrays(x, p)
    if p.dtype.kind == "i" and (p < 0).any():
        p = p * 1.0
    return elementwise.power(_complex_if_negative(x), p)


def arccos(x: Any) -> Array:
    """The inverse cosine; complex if any element is outside [-1, 1]."""
    return elementwise.arccos(_complex_if_beyond_one(x))


def arcsin(x: Any) -> Array:
    """The inverse sine; complex if any element is outside [-1, 1]."""
    return elementwise.arcsin(_complex_if_beyond_one(x))


def arctanh(x: Any) -> Array:
    """The inverse hyperbolic tangent; complex if any element is outside [-1, 1]."""
    return elementwise.arctanh(_complex_if_beyond_one(x))


def _complex_if_negative(x: Any) -> Array:
    array = as_array(x)
    return _as_complex(array) if array.dtype.kind in "if" and (array < 0).any() else array


def _complex_if_beyond_one(x: Any) -> Array:
    array = as_array(x)
    return _as_complex(array) if array.dtype.kind in "iuf" and (abs(array) > 1).any() else array


def _as_complex(array: Array) -> Array:
    dtype = np.complex64 if array.dtype.char in "fbBhH" else np.complex128
    return array.astype(dtypes.chosen(None, dtype, context_of(array)))
