"""NumPy's basic indexing, as arithmetic on a layout."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from .base import SCALAR, ArrayBase
from .layout import Layout


def basic_index(layout: Layout, key: Any) -> Layout | None:
    """The layout of `array[key]`, or None if the key holds anything but basic entries."""
    entries = key if type(key) is tuple else (key,)
    old_shape, old_strides = layout.shape, layout.strides
    ndim = len(old_shape)
    shape: list[int] = []
    strides: list[int] = []
    offset, axis, has_ellipsis = layout.offset, 0, False
    for entry in entries:
        if entry is None:
            shape.append(1)
            strides.append(0)
        elif entry is Ellipsis:
            if has_ellipsis:
                raise IndexError("an index can only have a single ellipsis ('...')")
            has_ellipsis = True
            end = axis + max(0, ndim - _axes_indexed(entries))
            shape.extend(old_shape[axis:end])
            strides.extend(old_strides[axis:end])
            axis = end
        elif type(entry) is not slice and type(entry) is not int and not is_integer(entry):
            return None
        elif axis == ndim:
            raise IndexError(
                f"too many indices for array: array is {ndim}-dimensional, "
                f"but {_axes_indexed(entries)} were indexed"
            )
        else:
            size, stride = old_shape[axis], old_strides[axis]
            if type(entry) is slice:
                offset += stride * _add_slice(shape, strides, entry, size, stride)
            else:
                offset += stride * _position(entry, axis, size)
            axis += 1
    for rest in range(axis, ndim):
        shape.append(old_shape[rest])
        strides.append(old_strides[rest])
    return layout.part(tuple(shape), tuple(strides), offset)


def gives_scalar(layout: Layout, key: Any) -> bool:
    """Whether NumPy would return a scalar for the key whose `basic_index` is `layout`."""
    if layout.shape:
        return False
    for entry in key if type(key) is tuple else (key,):  # noqa: SIM110 (a generator is slower)
        if entry is Ellipsis:
            return False
    return True


def _add_slice(shape: list[int], strides: list[int], entry: slice, size: int, stride: int) -> int:
    """Append the axis that a slice leaves, and return where it starts."""
    first, last = entry.start, entry.stop
    if entry.step is None and _is_small(first) and _is_small(last):
        start = 0 if first is None else _clamp(first, size)
        length = max(0, (size if last is None else _clamp(last, size)) - start)
    else:
        taken = range(*entry.indices(size))
        start, length = taken.start, len(taken)
        if length > 1:
            stride *= taken.step
    shape.append(length)
    strides.append(stride if length > 1 else 0)
    return start


def _is_small(bound: Any) -> bool:
    return bound is None or (type(bound) is int and -0x7FFFFFFF < bound < 0x7FFFFFFF)


def _clamp(bound: int, size: int) -> int:
    return max(0, bound + size) if bound < 0 else min(bound, size)


def is_integer(entry: Any) -> bool:
    """Whether an entry of a key is one integer. To NumPy, a bool and a 0-d array are not."""
    if isinstance(entry, ArrayBase):
        array = entry
        return array._access == SCALAR and array._layout.dtype.kind in "iu"
    return hasattr(entry, "__index__") and not isinstance(entry, bool | np.bool | np.ndarray)


def _axes_indexed(entries: tuple[Any, ...]) -> int:
    return len([entry for entry in entries if entry is not None and entry is not Ellipsis])


def _position(entry: Any, axis: int, size: int) -> int:
    index = entry if type(entry) is int else operator.index(entry)
    if not -size <= index < size:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {size}")
    position = index
    return position + size if position < 0 else position
