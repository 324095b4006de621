"""Evenly spaced values. They are computed from each element's position, so they fuse."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.facts import note_distinct, note_range
from ..._core.layout import dense
from ..._core.node import position
from ..._core.operations import common_context, deferred
from ..._kernels.types import DType, value_dtype
from ..._runtime.device import context_for
from ..data_types.casting import result_type
from ..indexing.selection import where
from ..manipulation.shapes import expand_dims, moveaxis
from ..math.elementwise import floor
from .arrays import DeviceLike, array, asarray, device_like

if TYPE_CHECKING:
    from ..._runtime.context import Context


def arange(
    start: Any = None,
    stop: Any = None,
    step: Any = 1,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """The values from `start` up to, but without, `stop`."""
    context = context_for(device_like(like, device))
    if start is None and stop is None:
        raise TypeError("arange needs a value to stop at")
    if type(start) is type(step) is int and start > 0 and step == 1 and stop is dtype is None:
        return _indices(context, start)
    start, stop = (0, start) if stop is None else (0 if start is None else start, stop)
    start, stop, step = map(single_number, (start, stop, 1 if step is None else step))
    default = np.result_type(np.int64, *(np.asarray(each).dtype for each in (start, stop, step)))
    # The sums below would wrap around in a small integer type.
    start, stop, step = (int(x) if isinstance(x, np.integer) else x for x in (start, stop, step))
    target = dtypes.chosen(dtype, default, context)
    if target.kind == "b" or default.kind == "c":
        raise TypeError("arange needs real bounds and a numeric dtype")
    if step == 0:
        raise ZeroDivisionError("the step of arange must not be zero")
    if default.kind in "iu":
        length = len(range(start, stop, step))
    elif math.isfinite(steps := float((stop - start) / step)):
        # A step so large that the quotient underflows still gives the first value.
        length = max(math.ceil(steps), int(start < stop if step > 0 else start > stop))
    else:
        raise ValueError(f"arange cannot count from {start} to {stop} in steps of {step}")

    # As in NumPy, the step is the distance between the first two values after rounding.
    first_two = np.array([start if length else 0, start + step if length > 1 else 0], target)
    first, second = first_two.astype(value_dtype(target))
    with np.errstate(over="ignore"):
        delta = second - first if length > 1 else first.dtype.type(0)
    if dtype is None and target != default:
        # The device lacks float64. Rounding the step as above would drift from NumPy's values.
        delta = target.type(step)
    index = _count(context, length, target)
    values: Array = index.astype(first.dtype) * delta + first
    if target.kind in "fc":
        values = where(index == 0, first, where(index == 1, second, values))
    values = values.astype(target, copy=False)
    if target.kind in "iu" and length:
        ends = int(first), int(first) + (int(second) - int(first)) * (length - 1)
        if np.iinfo(target).min <= ends[1] <= np.iinfo(target).max:
            note_range(values, min(ends), max(ends))
    return values


def _indices(context: Context, length: int) -> Array:
    """`arange(length)`, which loops make again and again to index with."""
    values = _count(context, length, np.dtype(np.int64))
    note_range(values, 0, length - 1)
    note_distinct(values)
    return values


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Any:
    """`num` values from `start` to `stop`; with `retstep`, also their spacing.

    The bounds may be arrays, and `axis` is then the place of the new axis.
    """
    context = common_context([start, stop]) if device is None else context_for(device)
    num = operator.index(num)
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    bounds = [
        asarray(each, device=context.device) if np.ndim(each) else single_number(each)
        for each in (start, stop)
    ]
    working = dtypes.chosen(None, result_type(*bounds, 1.0), context)
    target = dtypes.chosen(dtype, working, context)
    if any(isinstance(each, Array) for each in bounds):
        start, stop = (asarray(each, working, device=context.device) for each in bounds)
        values, step = _between_arrays(start, stop, num, endpoint)
    else:
        start, stop = map(working.type, bounds)
        values, step = _between_numbers(context, start, stop, num, endpoint)
    if axis != 0:
        values = moveaxis(values, 0, axis)
    if target.kind in "iu":
        values = floor(values)
    values = values.astype(target, copy=False)
    return (values, step) if retstep else values


def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: Any = 10.0,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Array:
    """`base` to the powers that `linspace` gives."""
    if np.ndim(base):
        rank = max(map(np.ndim, (start, stop, base)))
        start, stop, base = (
            array(each, copy=None, ndmin=rank, device=device) for each in (start, stop, base)
        )
        base = expand_dims(base, axis)
    else:
        base = single_number(base)
    values: Array = base ** linspace(start, stop, num, endpoint, axis=axis, device=device)
    return values if dtype is None else values.astype(dtype, copy=False)


def geomspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike = None,
) -> Array:
    """`num` values from `start` to `stop`, each a constant multiple of the one before."""
    context = common_context([start, stop]) if device is None else context_for(device)
    # Single numbers stay on the host, where they cost no launch.
    are_numbers = not (np.ndim(start) or np.ndim(stop))
    start, stop = (
        np.asarray(each) if are_numbers else asarray(each, device=context.device)
        for each in (start, stop)
    )
    if (start == 0).any() or (stop == 0).any():
        raise ValueError("Geometric sequence cannot include zero")
    widest = np.result_type(start.dtype, stop.dtype, 1.0, np.dtype(dtype))
    working = dtypes.chosen(None, widest, context)
    # Turning `start` onto the positive axis admits negative and complex bounds.
    turn = np.sign(start.astype(working))
    start, stop = start.astype(working) / turn, stop.astype(working) / turn
    values = logspace(np.log10(start), np.log10(stop), num, endpoint, device=context.device)
    index = _count(context, num, working).reshape((num,) + (1,) * (values.ndim - 1))
    if endpoint and num > 1:  # The logarithm and the power have rounded the ends.
        values = where(index == num - 1, stop, values)
    values = moveaxis(where(index == 0, start, values) * turn, 0, axis)
    return values if dtype is None else values.astype(dtype, copy=False)


def _between_numbers(
    context: Context, start: Any, stop: Any, num: int, endpoint: bool
) -> tuple[Array, Any]:
    """`linspace` and its step, for two of NumPy's floating-point scalars."""
    intervals = num - 1 if endpoint else num
    step = (stop - start) / intervals if intervals > 0 else math.nan
    index = _count(context, num, start.dtype)
    values = index.astype(start.dtype)
    if intervals <= 0:
        values = values * (stop - start)
    elif step == 0:  # It underflowed.
        values = values / intervals * (stop - start)
    else:
        values = values * step
    values = values + start
    return (where(index == num - 1, stop, values) if endpoint and num > 1 else values), step


def _between_arrays(start: Array, stop: Array, num: int, endpoint: bool) -> tuple[Array, Any]:
    """`linspace` along a new first axis, and its steps, for bounds of one floating-point dtype."""
    intervals, distance = num - 1 if endpoint else num, stop - start
    index = _count(context_of(start), num, start.dtype).reshape((num,) + (1,) * distance.ndim)
    counts = index.astype(start.dtype)
    if intervals <= 0:
        return counts * distance + start, math.nan
    step = distance / intervals
    values = where((step == 0).any(), counts / intervals * distance, counts * step) + start
    return (where(index == num - 1, stop, values) if endpoint else values), step


def _count(context: Context, length: int, final_dtype: DType) -> Array:
    context.check_size(length * final_dtype.itemsize)
    layout = dense((length,), np.dtype(np.int64))
    return deferred(context, position(layout), layout)


def single_number(value: Any) -> Any:
    if np.ndim(value):
        raise TypeError(f"expected a single number, not an array of shape {np.shape(value)}")
    return np.asarray(value)[()] if isinstance(value, Array | np.ndarray) else value
