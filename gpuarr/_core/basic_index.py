"""NumPy's basic indexing, as arithmetic on a layout."""

from __future__ import annotations

import functools
import operator
from typing import Any

import numpy as np

from .array import SCALAR, Array
from .layout import Layout, make_layout


def basic_index(layout: Layout, key: Any) -> tuple[Layout, bool]:
    """The layout of `array[key]`, and whether NumPy would return a scalar for it.

    A key that holds an array raises IndexError, like a wrong one.
    """
    entries = key if type(key) is tuple else (key,)
    if entries and type(entries[0]) is slice and len(entries) <= len(layout.shape):
        try:  # Stencils take the same slices at every step, so those are looked up.
            return _sliced(layout, *map(slice.indices, entries, layout.shape))
        except TypeError:
            pass  # Not all entries are slices.
    return _indexed(layout, entries)


@functools.lru_cache(maxsize=4096)
def _sliced(layout: Layout, *ranges: tuple[int, int, int]) -> tuple[Layout, bool]:
    # Walking backwards, -1 means "before the first element", which a slice cannot say.
    return _indexed(
        layout,
        tuple(
            slice(0) if start < 0 else slice(start, None if stop < 0 else stop, step)
            for start, stop, step in ranges
        ),
    )


def _indexed(layout: Layout, entries: tuple[Any, ...]) -> tuple[Layout, bool]:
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
            shape += old_shape[axis:end]
            strides += old_strides[axis:end]
            axis = end
        elif axis == ndim:
            raise IndexError(
                f"too many indices for array: array is {ndim}-dimensional, "
                f"but {_axes_indexed(entries)} were indexed"
            )
        elif type(entry) is slice:
            start, stop, step = entry.indices(old_shape[axis])
            shape.append(len(range(start, stop, step)))
            strides.append(old_strides[axis] * step)
            offset += old_strides[axis] * start
            axis += 1
        else:
            offset += old_strides[axis] * _position(entry, axis, old_shape[axis])
            axis += 1
    shape += old_shape[axis:]
    strides += old_strides[axis:]
    return make_layout(tuple(shape), strides, offset, layout.dtype), not (shape or has_ellipsis)


def is_integer(entry: Any) -> bool:
    """Whether an entry of a key is one integer. To NumPy, a bool and a 0-d array are not."""
    if type(entry) is Array:
        return entry._access == SCALAR and entry.dtype.kind in "iu"
    return hasattr(entry, "__index__") and not isinstance(entry, bool | np.bool | np.ndarray)


def _axes_indexed(entries: tuple[Any, ...]) -> int:
    return sum(entry is not None and entry is not Ellipsis for entry in entries)


def _position(entry: Any, axis: int, size: int) -> int:
    if type(entry) is not int and not is_integer(entry):
        raise IndexError(
            "only integers, slices (`:`), ellipsis (`...`), None and integer or boolean arrays "
            f"are valid indices, not {type(entry).__name__}"
        )
    index = operator.index(entry)
    if not -size <= index < size:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {size}")
    return index % size
