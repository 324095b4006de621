"""NumPy's basic indexing, as arithmetic on a layout."""
# Compiled, joining tuples is faster than unpacking them.
# ruff: noqa: RUF005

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
    shape: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()
    offset, axis, has_ellipsis = layout.offset, 0, False
    for entry in entries:
        if entry is None:
            shape, strides = shape + (1,), strides + (0,)
        elif entry is Ellipsis:
            if has_ellipsis:
                raise IndexError("an index can only have a single ellipsis ('...')")
            has_ellipsis = True
            end = axis + max(0, ndim - _axes_indexed(entries))
            shape, strides = shape + old_shape[axis:end], strides + old_strides[axis:end]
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
            if type(entry) is not slice:
                start = _position(entry, axis, size)
            else:
                part = entry
                if part.step is None:
                    start, step = _bound(part.start, size, 0), 1
                    length = max(0, _bound(part.stop, size, size) - start)
                else:
                    start, length, step = _stepped(part, size)
                shape, strides = shape + (length,), strides + (stride * step if length > 1 else 0,)
            offset += stride * start
            axis += 1
    if axis < ndim:
        shape, strides = shape + old_shape[axis:], strides + old_strides[axis:]
    return layout.part(shape, strides, offset)


def gives_scalar(layout: Layout, key: Any) -> bool:
    """Whether NumPy would return a scalar for the key whose `basic_index` is `layout`."""
    if layout.shape:
        return False
    for entry in key if type(key) is tuple else (key,):  # noqa: SIM110 (a generator is slower)
        if entry is Ellipsis:
            return False
    return True


def _bound(given: Any, size: int, usual: int) -> int:
    if given is None:
        return usual
    try:
        bound = given if type(given) is int else slice(given).indices(size)[1]
    except OverflowError:  # Compiled, `bound` has 64 bits.
        return 0 if given < 0 else size
    return max(0, bound + size) if bound < 0 else min(bound, size)


def _stepped(part: slice, size: int) -> tuple[int, int, int]:
    """The start, the length and the step."""
    taken = range(*part.indices(size))
    return taken.start, len(taken), taken.step if len(taken) > 1 else 1


def is_integer(entry: Any) -> bool:
    """Whether an entry of a key is one integer. To NumPy, a bool and a 0-d array are not."""
    if isinstance(entry, ArrayBase):
        array = entry
        return array._access == SCALAR and array._layout.dtype.kind in "iu"
    return hasattr(entry, "__index__") and not isinstance(entry, bool | np.bool | np.ndarray)


def _axes_indexed(entries: tuple[Any, ...]) -> int:
    return len([entry for entry in entries if entry is not None and entry is not Ellipsis])


def _position(entry: Any, axis: int, size: int) -> int:
    try:
        index = entry if type(entry) is int else operator.index(entry)
    except OverflowError:  # Compiled, `index` has 64 bits.
        index = size
    if not -size <= index < size:
        raise IndexError(f"index {entry} is out of bounds for axis {axis} with size {size}")
    return index + size if index < 0 else index
