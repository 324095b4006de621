"""Reductions. Each takes NumPy's `axis`, `out` and `keepdims`, and launches at once."""

from __future__ import annotations

import builtins
import math
import warnings
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import DTypeLike

from .._core import dtypes
from .._core.array import SCALAR, WRITABLE, Array
from .._core.node import constant
from .._core.operations import as_array, deferred
from .._core.reduce import reduce, reduced_layout
from .._kernels.types import DType, value_dtype
from .elementwise import add, divide, sqrt, square, subtract
from .ufunc import deliver

Axis = int | tuple[int, ...] | None
Out = Array | None

_BOOL = np.dtype(bool)
_IDENTITIES = {"add": 0, "multiply": 1, "logical_or": False, "logical_and": True}


def sum(
    x: Any,
    /,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
) -> Array:
    return deliver(_accumulate("add", as_array(x), axis, dtype, keepdims), out)


def prod(
    x: Any,
    /,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
) -> Array:
    return deliver(_accumulate("multiply", as_array(x), axis, dtype, keepdims), out)


def min(x: Any, /, axis: Axis = None, out: Out = None, keepdims: bool = False) -> Array:
    array = as_array(x)
    return deliver(_reduce("minimum", array, _axes(array, axis), array.dtype, keepdims), out)


def max(x: Any, /, axis: Axis = None, out: Out = None, keepdims: bool = False) -> Array:
    array = as_array(x)
    return deliver(_reduce("maximum", array, _axes(array, axis), array.dtype, keepdims), out)


amin, amax = min, max


def any(x: Any, /, axis: Axis = None, out: Out = None, keepdims: bool = False) -> Array:
    array = as_array(x)
    return deliver(_reduce("logical_or", array, _axes(array, axis), _BOOL, keepdims), out)


def all(x: Any, /, axis: Axis = None, out: Out = None, keepdims: bool = False) -> Array:
    array = as_array(x)
    return deliver(_reduce("logical_and", array, _axes(array, axis), _BOOL, keepdims), out)


def argmin(x: Any, /, axis: int | None = None, out: Out = None, *, keepdims: bool = False) -> Array:
    """The index of the first NaN, or else of the first smallest value."""
    return deliver(_find("less", "argmin", as_array(x), axis, keepdims), out)


def argmax(x: Any, /, axis: int | None = None, out: Out = None, *, keepdims: bool = False) -> Array:
    """The index of the first NaN, or else of the first largest value."""
    return deliver(_find("greater", "argmax", as_array(x), axis, keepdims), out)


def mean(
    x: Any,
    /,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
) -> Array:
    array = as_array(x)
    axes, target = _axes(array, axis), _mean_dtype(array, dtype)
    if not _count(array, axes):
        warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=2)
    return deliver(_as(_mean(array, axes, target, keepdims), target), out)


def var(
    x: Any,
    /,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float | None = None,
) -> Array:
    """The variance, in two passes. `correction` is the standard's name for `ddof`."""
    return deliver(_as(*_variance(as_array(x), axis, dtype, ddof, correction, keepdims)), out)


def std(
    x: Any,
    /,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    correction: float | None = None,
) -> Array:
    """The square root of `var`."""
    variance, target = _variance(as_array(x), axis, dtype, ddof, correction, keepdims)
    return deliver(_as(sqrt(variance), target), out)


def _axes(array: Array, axis: Axis) -> tuple[int, ...]:
    if axis is None or (not array.ndim and axis in (0, -1)):
        return tuple(range(array.ndim))
    return tuple(sorted(normalize_axis_tuple(axis, array.ndim)))


def _count(array: Array, axes: tuple[int, ...]) -> int:
    return math.prod(array.shape[d] for d in axes)


def _reduce(
    function: str, array: Array, axes: tuple[int, ...], dtype: DType, keepdims: bool
) -> Array:
    if array.size:
        return reduce(array, axes, function, dtype, keepdims=keepdims)
    if function not in _IDENTITIES and not _count(array, axes):
        raise ValueError(f"zero-size array to reduction operation {function} which has no identity")
    return _without_elements(array, axes, dtype.type(_IDENTITIES.get(function, 0)), keepdims)


def _without_elements(
    array: Array, axes: tuple[int, ...], value: np.generic, keepdims: bool
) -> Array:
    layout = reduced_layout(array._layout, axes, value.dtype, keepdims)
    context = array._storage.block.context
    return deferred(context, constant(value), layout, WRITABLE if layout.shape else SCALAR)


def _find(beats: str, name: str, array: Array, axis: int | None, keepdims: bool) -> Array:
    one_axis = None if axis is None else normalize_axis_index(axis, array.ndim or 1)
    axes = _axes(array, one_axis)
    if array.size:
        return reduce(array, axes, beats, array.dtype, keepdims=keepdims, finds_index=True)
    if not _count(array, axes):
        raise ValueError(f"attempt to get {name} of an empty sequence")
    return _without_elements(array, axes, np.int64(0), keepdims)


def _accumulate(
    function: str, array: Array, axis: Axis, dtype: DTypeLike | None, keepdims: bool
) -> Array:
    if dtype is not None:
        target = dtypes.requested(dtype, array._storage.block.context)
        array = _as(array, target)
    elif array.dtype.kind in "fc":
        target = array.dtype
    else:
        target = np.add.resolve_dtypes((None, array.dtype, None), reduction=True)[-1]
    return _as(_reduce(function, array, _axes(array, axis), value_dtype(target), keepdims), target)


def _as(array: Array, dtype: DType) -> Array:
    """Cast, keeping a result that stands for a NumPy scalar one."""
    if array.dtype == dtype:
        return array
    result = array.astype(dtype)
    result._access = array._access if array._access == SCALAR else WRITABLE
    return result


def _mean_dtype(array: Array, dtype: DTypeLike | None) -> DType:
    default = array.dtype if array.dtype.kind in "fc" else np.float64
    return dtypes.chosen(dtype, default, array._storage.block.context)


def _mean(array: Array, axes: tuple[int, ...], dtype: DType, keepdims: bool) -> Array:
    """In float32 for float16, whose sum would overflow."""
    return divide(
        _accumulate("add", array, axes, value_dtype(dtype), keepdims), _count(array, axes)
    )


def _variance(
    array: Array,
    axis: Axis,
    dtype: DTypeLike | None,
    ddof: float,
    correction: float | None,
    keepdims: bool,
) -> tuple[Array, DType]:
    """The variance in working precision, and the dtype of the result."""
    if correction is not None:
        if ddof != 0:
            raise ValueError("ddof and correction can't be provided simultaneously.")
        ddof = correction
    axes, target = _axes(array, axis), _mean_dtype(array, dtype)
    freedom = builtins.max(_count(array, axes) - ddof, 0)
    if not freedom:
        warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=3)

    centre = _mean(array, axes, target, keepdims=True)
    if array.dtype.kind == "c":
        squares = add(square(array.real - centre.real), square(array.imag - centre.imag))
        target = np.finfo(target).dtype if dtype is None else target
    else:
        squares = square(subtract(array, centre))
    total = _accumulate("add", squares, axes, value_dtype(target), keepdims)
    return divide(total, float(freedom)), target
