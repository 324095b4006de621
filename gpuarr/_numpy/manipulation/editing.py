"""Adding and removing elements."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._core import host
from ..._core.access import layout_of
from ..._core.array import Array
from ..._core.layout import named_order
from ..._core.lookup import INDEX_DTYPE, counting
from ..._core.operations import as_array, as_arrays
from ..creation.arrays import ShapeLike, asarray, checked_shape, empty_like, ones, zeros
from ..indexing.advanced import as_index_array
from ..indexing.index_arrays import Index, Picked
from ..indexing.selection import flatnonzero, where
from ..sorting.sort import argsort
from .joining import concat
from .orders import in_order
from .shapes import along, broadcast_to, moveaxis, reshape


def delete(arr: Any, obj: Any, axis: int | None = None) -> Array:
    """A copy without the slices at `obj`: an index, a slice, integers or a mask."""
    array, axis = _with_axis(arr, obj, axis)
    length, order = array.shape[axis], named_order("A", array.ndim, layout_of(array))
    if (run := _as_run(obj, length, axis)) is not None:
        parts = along(array, axis, slice(run.start)), along(array, axis, slice(run.stop, None))
        return in_order(concat(parts, axis), order)
    key = obj if isinstance(obj, slice) else as_index_array(array, obj)
    if isinstance(key, Array) and key.dtype == bool and key.shape != (length,):
        raise ValueError(f"a mask for delete must be a vector of the axis's length, {length}")
    is_kept = ones(length, bool, device=array.device)
    is_kept[key] = False
    kept = Picked(array, [Index(flatnonzero(is_kept), axis)], axis)
    return in_order(kept.read(), order) if isinstance(key, slice) else kept.read_as_subscript()


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Array:
    """A copy with `values` before the slices at `obj`: an index, a slice, integers or a mask."""
    array, axis = _with_axis(arr, obj, axis)
    length = array.shape[axis]
    if isinstance(obj, slice):
        obj = np.arange(*obj.indices(length))
    places = as_index_array(array, obj)
    if places.ndim > 1 or (places.dtype == bool and not places.ndim):
        raise ValueError("obj of insert must be an index, or a vector of integers or booleans")
    places = flatnonzero(places) if places.dtype == bool else places.astype(INDEX_DTYPE, copy=False)
    new = asarray(values, array.dtype, device=array.device)

    if places.size == 1:
        place = _checked(places.item(), length, length, axis)
        new = new[(None,) * (array.ndim - new.ndim)] if new.ndim < array.ndim else new
        new = new if places.ndim else moveaxis(new, 0, axis)
        end = place + new.shape[axis]
        result = _longer(array, axis, new.shape[axis])
        along(result, axis, slice(place))[...] = along(array, axis, slice(place))
        along(result, axis, slice(place, end))[...] = new
        along(result, axis, slice(end, None))[...] = along(array, axis, slice(place, None))
        return result

    if (is_outside := (places < -length) | (places > length)).any():
        _checked(int(places[is_outside][0]), length, length, axis)
    places = where(places < 0, places + length, places)
    # Each place moves up by the number of values that are inserted before it.
    places = places + argsort(argsort(places))
    result = _longer(array, axis, len(places))
    is_old = ones(result.shape[axis], bool, device=array.device)
    is_old[places] = False
    before = (slice(None),) * axis
    result[(*before, places)], result[(*before, is_old)] = new, array
    return result


def resize(a: Any, new_shape: ShapeLike) -> Array:
    """A new array that repeats the elements of `a` as often as it takes to fill the shape."""
    flat, shape = reshape(a, -1), checked_shape(new_shape)
    size = math.prod(shape)
    if not flat.size or not size:
        return zeros(shape, flat.dtype, device=flat.device)
    if size <= flat.size:
        return reshape(flat[:size], shape, copy=True)
    copies = broadcast_to(flat, (-(-size // flat.size), flat.size))
    return reshape(reshape(copies, -1, copy=True)[:size], shape)


def trim_zeros(filt: Any, trim: str = "fb", axis: int | tuple[int, ...] | None = None) -> Array:
    """A view without the zeros at the front (`f`) and back (`b`) of the axes."""
    array, ends = as_array(filt), trim.lower()
    if ends not in ("fb", "bf", "f", "b"):
        raise ValueError(f"unexpected character(s) in `trim`: {trim!r}. Use 'f', 'b' or 'fb'.")
    every = range(array.ndim)
    key = [slice(None)] * array.ndim
    for d in every if axis is None else normalize_axis_tuple(axis, array.ndim, "axis"):
        is_used = array.any(tuple(other for other in every if other != d))
        numbers = counting(array, is_used.shape)
        stop = int(where(is_used, numbers + 1, 0).max(initial=0))
        start = int(is_used.argmax()) if stop and "f" in ends else 0
        key[d] = slice(start, stop if "b" in ends or not stop else None)
    return array[(*key, ...)]


def _with_axis(arr: Any, obj: Any, axis: int | None) -> tuple[Array, int]:
    array = as_arrays(arr, obj)[0] if isinstance(obj, Array) else as_array(arr)
    if axis is None:
        return reshape(array, -1), 0
    return array, normalize_axis_index(axis, array.ndim)


def _as_run(obj: Any, length: int, axis: int) -> range | None:
    """The indices to delete if they are neighbours, which needs no wait for the device."""
    if isinstance(obj, slice):
        run = range(length)[obj]
        run = run if run.step > 0 else run[::-1]
        if not run:
            return range(0)
        return range(run[0], run[-1] + 1) if run.step == 1 or len(run) == 1 else None
    given = obj if isinstance(obj, Array) else host.as_numpy(obj)
    if given.size != 1 or given.dtype.kind not in "iu":
        return None
    index = _checked(given.item(), length, length - 1, axis)
    return range(index, index + 1)


def _checked(index: int, length: int, highest: int, axis: int) -> int:
    if not -length <= index <= highest:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")
    return index + length if index < 0 else index


def _longer(array: Array, axis: int, more: int) -> Array:
    shape = [size + more * (d == axis) for d, size in enumerate(array.shape)]
    return empty_like(array, order="A", shape=shape)
