"""New arrays."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes, host
from ..._core.access import context_of, is_scalar, layout_of, with_access
from ..._core.array import WRITABLE, Array
from ..._core.assignment import assign, converted, warn_if_discarding_imaginary
from ..._core.layout import MAX_DIMENSIONS, Layout, Shape, check_dimensions, dense, named_order
from ..._core.node import constant, leaves_of, number
from ..._core.operations import deferred, uninitialised
from ..._runtime.device import Device, context_for
from .nested import joined

if TYPE_CHECKING:
    from ..._runtime.context import Context

DeviceLike: TypeAlias = Device | str | int | None
ShapeLike: TypeAlias = int | Sequence[int]


def asarray(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
    like: Any = None,
) -> Array:
    """`a` as a device array. Host data is copied: later changes to it have no effect."""
    if like is not None:
        device = device_like(like, device)
    is_array = isinstance(a, Array)
    context = context_of(a) if is_array and device is None else context_for(device)
    target = None if dtype is None else dtypes.requested(dtype, context)
    if is_array and context is context_of(a):
        if is_scalar(a) and copy is not False:  # As in NumPy, it becomes a 0-d array.
            a, copy = with_access(a, WRITABLE), True
        target = a.dtype if target is None else target
        axes = named_order(order, a.ndim, layout_of(a))
        is_ordered = (order or "K").strip().upper() in "KA" or layout_of(a).is_dense(axes)
        if not copy and target == a.dtype and is_ordered:
            return a  # type: ignore[no-any-return]
        if copy is not False:
            warn_if_discarding_imaginary(a.dtype, target)
            return converted(a, target, axes)
    if copy is False:
        raise ValueError("Unable to avoid a copy while creating the array; use copy=None.")
    if isinstance(a, list | tuple) and (whole := joined(a, target, context)) is not None:
        return asarray(whole, order=order)
    data = host.as_numpy(a, target)
    if target is None and not (is_array or isinstance(a, np.ndarray | np.generic)):
        # Python floats become the device's default float, without a warning that they narrow.
        target = dtypes.chosen(None, data.dtype, context)
    return host.upload(context, data, target, named_order(order, data.ndim, host.layout_like(data)))


def array(
    object: Any,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: str | None = None,
    subok: bool = False,
    ndmin: int = 0,
    ndmax: int = MAX_DIMENSIONS,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """As `asarray`, but a copy by default, and with at least `ndmin` dimensions."""
    result = asarray(object, dtype, order, device=device, copy=copy, like=like)
    if result.ndim > ndmax > 0:
        raise ValueError(f"The array has {result.ndim} dimensions, which is more than {ndmax=}.")
    return result if result.ndim >= ndmin else result[(None,) * (ndmin - result.ndim)]


asanyarray = asarray


def ascontiguousarray(a: Any, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """`a` in C order and with at least one dimension; a copy only if that takes one."""
    return array(a, dtype, copy=None, order="C", ndmin=1, like=like)


def asfortranarray(a: Any, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """`a` in Fortran order and with at least one dimension; a copy only if that takes one."""
    return array(a, dtype, copy=None, order="F", ndmin=1, like=like)


def empty(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """An array with unspecified values."""
    context = context_for(device if like is None else device_like(like, device))
    return uninitialised(context, new_layout(context, shape, dtype, float, order))


def zeros(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """An array of zeros."""
    context = context_for(device if like is None else device_like(like, device))
    return _full(context, new_layout(context, shape, dtype, float, order), 0)


def ones(
    shape: ShapeLike,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """An array of ones."""
    context = context_for(device if like is None else device_like(like, device))
    return _full(context, new_layout(context, shape, dtype, float, order), 1)


def full(
    shape: ShapeLike,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """An array filled with one value, or with an array that broadcasts to its shape."""
    context = context_for(device if like is None else device_like(like, device))
    default = (fill_value if isinstance(fill_value, Array) else host.as_numpy(fill_value)).dtype
    return _full(context, new_layout(context, shape, dtype, default, order), fill_value)


def empty_like(
    prototype: Any,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    device: DeviceLike = None,
) -> Array:
    """`empty`, with the shape, dtype, memory order and device of `prototype`."""
    return uninitialised(*_like(prototype, dtype, order, shape, device))


def zeros_like(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    device: DeviceLike = None,
) -> Array:
    """`zeros`, with the shape, dtype, memory order and device of `a`."""
    return _full(*_like(a, dtype, order, shape, device), 0)


def ones_like(
    a: Any,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    device: DeviceLike = None,
) -> Array:
    """`ones`, with the shape, dtype, memory order and device of `a`."""
    return _full(*_like(a, dtype, order, shape, device), 1)


def full_like(
    a: Any,
    fill_value: Any,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    device: DeviceLike = None,
) -> Array:
    """`full`, with the shape, dtype, memory order and device of `a`."""
    return _full(*_like(a, dtype, order, shape, device), fill_value)


def device_like(like: Any, device: DeviceLike = None) -> DeviceLike:
    """The device for a new array: `device` if it is given, and otherwise that of `like`."""
    if not (like is None or isinstance(like, Array | np.ndarray)):
        raise TypeError(
            f"like= takes an array whose device the new one shares, not a {type(like).__name__}"
        )
    return like.device if device is None and isinstance(like, Array) else device


def as_shape(shape: ShapeLike) -> Shape:
    if type(shape) is int:
        return (shape,)
    given: Any = shape if type(shape) is tuple or np.iterable(shape) else [shape]
    sizes = tuple(map(operator.index, given))
    check_dimensions(len(sizes))
    return sizes


def checked_shape(shape: ShapeLike) -> Shape:
    sizes = as_shape(shape)
    if sizes and min(sizes) < 0:
        raise ValueError(f"negative dimensions are not allowed: {sizes}")
    return sizes


def new_layout(
    context: Context,
    shape: ShapeLike,
    dtype: DTypeLike | None,
    default_dtype: DTypeLike,
    order: str,
    like: Layout | None = None,
) -> Layout:
    sizes = checked_shape(shape)
    axes = named_order(order, len(sizes), like)
    layout = dense(sizes, dtypes.chosen(dtype, default_dtype, context), axes)
    context.check_size(layout.nbytes)
    return layout


def _like(
    x: Any, dtype: DTypeLike | None, order: str, shape: ShapeLike | None, device: DeviceLike
) -> tuple[Context, Layout]:
    if isinstance(x, Array):
        context, model = context_of(x) if device is None else context_for(device), layout_of(x)
        if model.is_fresh and dtype is None and shape is None and device is None and order == "K":
            context.check_size(model.nbytes)
            return context, model
    else:
        x = host.as_numpy(x)
        context, model = context_for(device), host.layout_like(x)
    sizes = x.shape if shape is None else shape
    return context, new_layout(context, sizes, dtype, x.dtype, order, model)


def _full(context: Context, layout: Layout, value: Any) -> Array:
    if type(value) is int and value in (0, 1):
        return deferred(context, number(value, leaves_of(layout.dtype)), layout)
    if not isinstance(value, Array):
        value = host.as_numpy(value, layout.dtype)
        if not value.ndim:
            return deferred(context, constant(value), layout)
    result = uninitialised(context, layout)
    assign(result, value, lazily=True)
    return result
