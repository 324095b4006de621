"""Comparing whole arrays, and finding or replacing special values."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.layout import broadcast_shapes
from ..._core.operations import as_array, as_arrays, as_operands
from ..data_types.casting import copy as copy_of
from ..indexing.selection import where
from ..manipulation.orders import in_order
from ..math.elementwise import absolute, equal, isfinite, isnan, subtract


def isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> Array:
    """Where `abs(a - b) <= atol + rtol * abs(b)`. An infinity is close only to itself."""
    x, y = as_operands([a, b])
    if not isinstance(x, Array) and not isinstance(y, Array):
        x, y = as_arrays(x, y)
    rtol, atol = (
        np.asarray(each) if type(each) in (list, tuple) else each for each in (rtol, atol)
    )
    reference: Any = y
    if isinstance(y, Array) and y.dtype.kind not in "fc":
        reference = y.astype(dtypes.chosen(None, float, context_of(y)))
    elif isinstance(y, int | np.integer | np.bool):
        reference = y * 1.0
    is_near = absolute(subtract(x, reference)) <= atol + rtol * abs(reference)
    # `< inf` and `!=` stand for isfinite and isnan, which would upload a Python number.
    close: Array = is_near & (abs(reference) < math.inf) | equal(x, reference)
    return close | ((x != x) & (reference != reference)) if equal_nan else close


def allclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere, as a Python bool."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    """Whether the shapes and all values are equal, as a Python bool."""
    x, y = as_arrays(a1, a2)
    if x.shape != y.shape:
        return False
    return bool(((x == y) | (isnan(x) & isnan(y)) if equal_nan else x == y).all())


def array_equiv(a1: Any, a2: Any) -> bool:
    """Whether the shapes broadcast and all values are then equal, as a Python bool."""
    x, y = as_arrays(a1, a2)
    try:
        broadcast_shapes([x.shape, y.shape])
    except ValueError:
        return False
    return bool((x == y).all())


def isposinf(x: Any, out: Array | None = None) -> Array:
    """Where `x` is positive infinity."""
    return equal(_as_real(x), math.inf, out=out)


def isneginf(x: Any, out: Array | None = None) -> Array:
    """Where `x` is negative infinity."""
    return equal(_as_real(x), -math.inf, out=out)


def iscomplex(x: Any) -> Array:
    """Where the imaginary part is not 0."""
    array = as_array(x)
    return array.imag != 0 if array.dtype.kind == "c" else in_order(array.imag != 0)


def isreal(x: Any) -> Array:
    """Where the imaginary part is 0."""
    return as_array(x).imag == 0


def real_if_close(a: Any, tol: float = 100) -> Array:
    """The real part if every imaginary part is below `tol`, which above 1 counts in epsilons."""
    array = as_array(a)
    if array.dtype.kind != "c":
        return array
    limit = tol * np.finfo(array.dtype).eps if tol > 1 else tol
    return array.real if (abs(array.imag) < limit).all() else array


def nan_to_num(
    x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Array:
    """Replace NaN by `nan`, and infinities by the given or the largest finite numbers."""
    array = copy_of(x) if copy else as_array(x)
    if array.dtype.kind not in "fc":
        return array
    for part in (array.real, array.imag) if array.dtype.kind == "c" else (array,):
        limits = np.finfo(part.dtype)
        given = (
            nan,
            limits.max if posinf is None else posinf,
            limits.min if neginf is None else neginf,
        )
        for_nan, highest, lowest = (_in_dtype(each, part) for each in given)
        with context_of(part).lock:  # Finite values are written back, so they must not change.
            special = where(isnan(part), for_nan, where(part > 0, highest, lowest))
            part[...] = where(isfinite(part), part, special)
    return array


def _in_dtype(value: Any, array: Array) -> Any:
    return value.astype(array.dtype) if isinstance(value, Array) else np.asarray(value, array.dtype)


def _as_real(x: Any) -> Array:
    if (array := as_array(x)).dtype.kind == "c":
        raise TypeError("The sign of a complex infinity is ambiguous. Test x.real or x.imag.")
    return array
