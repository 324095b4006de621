"""The same elements under another shape: views, wherever NumPy returns views."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._core import layout as layouts
from ..._core.access import block_of, layout_of, view_of, with_access
from ..._core.array import READ_ONLY, Array
from ..._core.assignment import converted
from ..._core.operations import as_array, as_arrays
from ..creation.arrays import ShapeLike, as_shape, checked_shape

Axes = int | Sequence[int]

_WHOLE, _REVERSED = (slice(None),), (slice(None, None, -1),)


def reshape(x: Any, /, shape: ShapeLike, order: str = "C", *, copy: bool | None = None) -> Array:
    """The same elements under another shape: a view if there can be one, else a copy."""
    array = as_array(x)
    old = layout_of(array)
    sizes, strides = _reshaped(old.shape, old.strides, as_shape(shape))
    if order != "C" and _reads_in_fortran_order(array, order):
        return reshape(array.T, sizes[::-1], copy=copy).T
    if strides is not None and not copy:
        layout = old if sizes == old.shape else old.part(sizes, strides, old.offset)
        block = block_of(array)
        if block.recipe is not None and layout is not old:
            # A view of a lazy result needs it stored, so say now if it cannot be.
            block.context.check_size(block.nbytes)
        return view_of(array, layout)
    if copy is False:
        raise ValueError("Unable to avoid a copy while reshaping; use copy=None.")
    return reshape(converted(array, array.dtype, layouts.c_order(array.ndim)), sizes)


def ravel(a: Any, order: str = "C") -> Array:
    """The elements as a contiguous vector: a view if they already are one, else a copy."""
    array = as_array(a)
    if order == "C" and layout_of(array).is_dense(layouts.c_order(array.ndim)):
        return reshape(array, -1)
    in_order = transpose(array, layouts.named_order(order, array.ndim, layout_of(array)))
    is_contiguous = layout_of(in_order).is_dense(layouts.c_order(array.ndim))
    return reshape(in_order, -1, copy=not is_contiguous)


def transpose(a: Any, axes: Sequence[int] | None = None) -> Array:
    """A view with the axes in the given order; by default, reversed."""
    array = as_array(a)
    if axes is None:
        old = layout_of(array)
        return view_of(array, old.part(old.shape[::-1], old.strides[::-1], old.offset))
    if len(order := checked_axes(axes, array.ndim, "axes")) != array.ndim:
        raise ValueError(f"axes {axes} don't match an array of {array.ndim} dimensions")
    return view_of(array, layouts.select_axes(layout_of(array), order))


permute_dims = transpose


def matrix_transpose(x: Any, /) -> Array:
    """A view with the last two axes exchanged."""
    array = as_array(x)
    if array.ndim < 2:
        raise ValueError(f"a matrix transpose needs 2 or more dimensions, not {array.ndim}")
    return swapaxes(array, -1, -2)


def swapaxes(a: Any, axis1: int, axis2: int) -> Array:
    """A view with two axes exchanged."""
    array = as_array(a)
    order = list(range(array.ndim))
    first, second = normalize_axis_index(axis1, len(order)), normalize_axis_index(axis2, len(order))
    order[first], order[second] = second, first
    return view_of(array, layouts.select_axes(layout_of(array), order))


def moveaxis(a: Any, source: Axes, destination: Axes) -> Array:
    """A view with axes moved to new places. The others keep their order."""
    array = as_array(a)
    sources = normalize_axis_tuple(source, array.ndim, "source")
    destinations = normalize_axis_tuple(destination, array.ndim, "destination")
    if len(sources) != len(destinations):
        raise ValueError("`source` and `destination` must have the same number of elements")
    moved = dict(zip(destinations, sources, strict=True))
    others = (d for d in range(array.ndim) if d not in sources)
    return transpose(array, [moved[d] if d in moved else next(others) for d in range(array.ndim)])


def rollaxis(a: Any, axis: int, start: int = 0) -> Array:
    """A view with `axis` moved to just before the axis `start`."""
    array = as_array(a)
    axis = normalize_axis_index(axis, array.ndim)
    start = start if start == array.ndim else normalize_axis_index(start, array.ndim, "start")
    return moveaxis(array, axis, start - (axis < start))


def expand_dims(a: Any, axis: Axes = 0) -> Array:
    """A view with new axes of length 1."""
    array = as_array(a)
    if type(axis) is int:
        return array[(*_WHOLE * normalize_axis_index(axis, array.ndim + 1), None)]
    ndim = array.ndim + len(as_shape(axis))
    new = normalize_axis_tuple(axis, ndim)
    return array[(*(None if d in new else slice(None) for d in range(ndim)), ...)]


def squeeze(a: Any, axis: Axes | None = None) -> Array:
    """A view without the given axes of length 1; by default, without all of them."""
    array = as_array(a)
    if not array.ndim and axis in (0, -1):  # NumPy allows these two for a 0-d array.
        axis = None
    ones = [d for d, size in enumerate(array.shape) if size == 1]
    dropped = ones if axis is None else normalize_axis_tuple(axis, array.ndim)
    if not set(dropped) <= set(ones):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    kept = (d for d in range(array.ndim) if d not in dropped)
    return view_of(array, layouts.select_axes(layout_of(array), kept))


def flip(m: Any, axis: Axes | None = None) -> Array:
    """A view with the given axes reversed; by default, all of them."""
    array = as_array(m)
    if axis is None:
        return array[_REVERSED * array.ndim]
    flipped = checked_axes(axis, array.ndim)
    return array[tuple([slice(None, None, -1 if d in flipped else 1) for d in range(array.ndim)])]


def broadcast_to(array: Any, shape: ShapeLike, subok: bool = False) -> Array:
    """A read-only view."""
    array = as_array(array)
    return with_access(array, READ_ONLY, layouts.broadcast(layout_of(array), checked_shape(shape)))


def broadcast_arrays(*arrays: Any, subok: bool = False) -> tuple[Array, ...]:
    """The arrays at their common shape. Those that had to grow are read-only views."""
    operands = as_arrays(*arrays)
    shape = layouts.broadcast_shapes([each.shape for each in operands])
    return tuple(each if each.shape == shape else broadcast_to(each, shape) for each in operands)


def broadcast_shapes(*shapes: ShapeLike) -> layouts.Shape:
    """The shape to which arrays of the given shapes broadcast."""
    return layouts.broadcast_shapes([checked_shape(shape) for shape in shapes])


def along(array: Array, axis: int, part: slice) -> Array:
    """The view that slices one axis, which is not negative."""
    return array[(*_WHOLE * axis, part)]


def checked_axes(
    axes: Any, ndim: int, name: str | None = None, may_repeat: bool = False
) -> tuple[int, ...]:
    """NumPy's `normalize_axis_tuple`, which takes as long as an operation, with a memory."""
    if type(axes) is int:
        return (normalize_axis_index(axes, ndim, name),)
    if type(axes) is tuple and set(map(type, axes)) == {int}:  # As a key, 1.0 would pass for 1.
        return _remembered_axes(axes, ndim, name, may_repeat)
    return normalize_axis_tuple(axes, ndim, name, may_repeat)


_remembered_axes = functools.lru_cache(maxsize=256)(normalize_axis_tuple)


@functools.lru_cache(maxsize=1024)
def _reshaped(
    shape: layouts.Shape, strides: layouts.Shape, asked: layouts.Shape
) -> tuple[layouts.Shape, layouts.Shape | None]:
    """The new shape, and its strides if a view can have it."""
    old = layouts.Layout(shape, strides, 0, np.dtype(np.uint8))
    sizes = _fill_in_unknown(asked, old.size)
    new = layouts.reshape(old, sizes)
    return sizes, None if new is None else new.strides


def _reads_in_fortran_order(array: Array, order: str) -> bool:
    if order.strip().upper() == "A":
        return layouts.named_order("A", array.ndim, layout_of(array)) != layouts.c_order(array.ndim)
    return layouts.named_order(order, 2) == (1, 0)


def _fill_in_unknown(shape: layouts.Shape, size: int) -> layouts.Shape:
    if shape == (-1,) or shape == (size,):
        return (size,)
    unknown = [d for d, length in enumerate(shape) if length < 0]
    if len(unknown) > 1:
        raise ValueError("can only specify one unknown dimension")
    known = math.prod(length for length in shape if length >= 0)
    if (known == 0 or size % known) if unknown else known != size:
        raise ValueError(f"cannot reshape array of size {size} into shape {shape}")
    return tuple(size // known if length < 0 else length for length in shape)
