"""Reductions that pass over NaN. Each fuses the test for NaN with the reduction."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core.array import Array
from ..._core.operations import as_array
from ..indexing import selection
from ..math.cumulative import cumprod, cumsum
from ..math.elementwise import fmax, fmin, isnan
from ..ufuncs.output import check_holds_no_more, deliver
from ..ufuncs.reduce import Axis, as_mask, reduce_by
from . import reductions as statistics
from .reductions import Out, Sample


def nansum(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """`sum`, with NaN counted as 0."""
    return statistics.sum(_replace_nan(a, 0), axis, dtype, out, keepdims, initial, where)


def nanprod(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """`prod`, with NaN counted as 1."""
    return statistics.prod(_replace_nan(a, 1), axis, dtype, out, keepdims, initial, where)


def nancumsum(
    a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None
) -> Array:
    """`cumsum`, with NaN counted as 0."""
    return cumsum(_replace_nan(a, 0), axis, dtype, out)


def nancumprod(
    a: Any, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None
) -> Array:
    """`cumprod`, with NaN counted as 1."""
    return cumprod(_replace_nan(a, 1), axis, dtype, out)


def nanmin(
    a: Any,
    axis: Axis = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The smallest value that is not NaN, or NaN if there is none."""
    return deliver(reduce_by(fmin, as_array(a), axis, None, keepdims, initial, where), out)


def nanmax(
    a: Any,
    axis: Axis = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The largest value that is not NaN, or NaN if there is none."""
    return deliver(reduce_by(fmax, as_array(a), axis, None, keepdims, initial, where), out)


def nanargmin(a: Any, axis: int | None = None, out: Out = None, *, keepdims: bool = False) -> Array:
    """`argmin`, passing over NaN. It waits for the device, to raise for a slice of only NaN."""
    return _find(statistics.argmin, math.inf, as_array(a), axis, out, keepdims)


def nanargmax(a: Any, axis: int | None = None, out: Out = None, *, keepdims: bool = False) -> Array:
    """`argmax`, passing over NaN. It waits for the device, to raise for a slice of only NaN."""
    return _find(statistics.argmax, -math.inf, as_array(a), axis, out, keepdims)


def nanmean(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Array:
    """The mean of the values that are not NaN."""
    array = as_array(a)
    return statistics.mean(array, axis, dtype, out, keepdims, where=_numbers(array, where, dtype))


def nanvar(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The variance of the values that are not NaN."""
    array = as_array(a)
    sample = Sample.of(array, axis, dtype, keepdims, _numbers(array, where, dtype))
    return deliver(sample.as_spread(_variance(sample, ddof, correction, mean), dtype), out)


def nanstd(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The square root of `nanvar`."""
    array = as_array(a)
    sample = Sample.of(array, axis, dtype, keepdims, _numbers(array, where, dtype))
    return deliver(sample.deviation(_variance(sample, ddof, correction, mean), dtype), out)


def _replace_nan(x: Any, value: float) -> Array:
    array = as_array(x)
    return selection.where(isnan(array), value, array) if _can_be_nan(array) else array


def _can_be_nan(array: Array) -> bool:
    return array.dtype.kind in "fc"


def _numbers(array: Array, where: Any, dtype: DTypeLike | None) -> Any:
    """The mask of the elements that count."""
    if not _can_be_nan(array):
        return where
    if dtype is not None and np.dtype(dtype).kind not in "fc":
        raise TypeError(f"For {array.dtype} data, dtype= must be floating, not {np.dtype(dtype)}.")
    return ~isnan(array) if where is True else ~isnan(array) & as_mask(where, array)


def _variance(sample: Sample, ddof: float, correction: float | None, centre: Any) -> Array:
    """Unlike `var`, which may give infinity, it is NaN without degrees of freedom."""
    freedom = sample.freedom(ddof, correction)
    variance = sample.variance(freedom, centre)
    if not _can_be_nan(sample.array):
        return variance
    return selection.where(freedom > 0, variance, math.nan)


def _find(
    find: Callable[..., Array],
    worst: float,
    array: Array,
    axis: int | None,
    out: Out,
    keepdims: bool,
) -> Array:
    check_holds_no_more(out, np.dtype(np.int64), f"nan{find.__name__}")
    found = find(_replace_nan(array, worst), axis, keepdims=keepdims)
    if _can_be_nan(array) and isnan(array).all(axis).any():
        raise ValueError("All-NaN slice encountered")
    return deliver(found, out)
