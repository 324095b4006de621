"""The same elements under another shape: views, wherever NumPy returns views."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._core import layout as layouts
from ..._core.access import block_of, layout_of, view_of, with_access
from ..._core.array import READ_ONLY, Array
from ..._core.assignment import converted
from ..._core.operations import as_array, as_arrays
from ..creation.arrays import ShapeLike, as_shape, checked_shape

Axes = int | Sequence[int]


def reshape(x: Any, /, shape: ShapeLike, order: str = "C", *, copy: bool | None = None) -> Array:
    """The same elements under another shape: a view if there can be one, else a copy."""
    array = as_array(x)
    sizes = _fill_in_unknown(as_shape(shape), array.size)
    if _reads_in_fortran_order(array, order):
        return reshape(array.T, sizes[::-1], copy=copy).T
    layout = None if copy else layouts.reshape(layout_of(array), sizes)
    if layout is not None:
        block = block_of(array)
        if block.recipe is not None and layout is not layout_of(array):
            # A view of a lazy result needs it stored, so say now if it cannot be.
            block.context.check_size(block.nbytes)
        return view_of(array, layout)
    if copy is False:
        raise ValueError("Unable to avoid a copy while reshaping; use copy=None.")
    return reshape(converted(array, array.dtype, layouts.c_order(array.ndim)), sizes)


def ravel(a: Any, order: str = "C") -> Array:
    """The elements as a contiguous vector: a view if they already are one, else a copy."""
    array = as_array(a)
    in_order = transpose(array, layouts.named_order(order, array.ndim, layout_of(array)))
    is_contiguous = layout_of(in_order).is_dense(layouts.c_order(array.ndim))
    return reshape(in_order, -1, copy=not is_contiguous)


def transpose(a: Any, axes: Sequence[int] | None = None) -> Array:
    """A view with the axes in the given order; by default, reversed."""
    array = as_array(a)
    if axes is None:
        order = layouts.c_order(array.ndim)[::-1]
    elif len(order := normalize_axis_tuple(axes, array.ndim, "axes")) != array.ndim:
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
    first, second = (normalize_axis_index(axis, array.ndim) for axis in (axis1, axis2))
    order[first], order[second] = second, first
    return transpose(array, order)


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
    flipped = range(array.ndim) if axis is None else normalize_axis_tuple(axis, array.ndim)
    return array[tuple(slice(None, None, -1 if d in flipped else 1) for d in range(array.ndim))]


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
    return array[(*(slice(None),) * axis, part)]


def _reads_in_fortran_order(array: Array, order: str) -> bool:
    if order.strip().upper() == "A":
        return layouts.named_order("A", array.ndim, layout_of(array)) != layouts.c_order(array.ndim)
    return layouts.named_order(order, 2) == (1, 0)


def _fill_in_unknown(shape: layouts.Shape, size: int) -> layouts.Shape:
    unknown = [d for d, length in enumerate(shape) if length < 0]
    if len(unknown) > 1:
        raise ValueError("can only specify one unknown dimension")
    known = math.prod(length for length in shape if length >= 0)
    if (known == 0 or size % known) if unknown else known != size:
        raise ValueError(f"cannot reshape array of size {size} into shape {shape}")
    return tuple(size // known if length < 0 else length for length in shape)
