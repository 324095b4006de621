"""Indexing by functions: `take`, `put`, their relatives, and `repeat`."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..._core.access import are_views, context_of
from ..._core.array import Array
from ..._core.lookup import INDEX_DTYPE, counting, search
from ..._core.operations import as_arrays
from ..._core.scan import scan
from ..._core.write import check_writable
from ..manipulation.shapes import broadcast_to, expand_dims
from ..math.elementwise import minimum
from ..ufuncs.output import check_holds_no_more, deliver
from .advanced import as_index_array, as_values, fitted
from .index_arrays import Index, Picked


def take(
    a: Any,
    indices: Any,
    axis: int | None = None,
    out: Array | None = None,
    mode: str = "raise",
) -> Array:
    """The elements at `indices` along an axis, or of the flattened array.

    An index out of range raises IndexError, or with `mode` "wrap" or "clip" is brought into range.
    """
    array, axis = _along(_beside(a, indices), axis)
    index = _index(as_index_array(array, indices, error=TypeError), array, axis, mode)
    check_holds_no_more(out, array.dtype, "take")
    return deliver(Picked(array, [index], axis).read(), out)


def put(
    a: Array,
    indices: Any = None,
    values: Any = None,
    mode: str = "raise",
    *,
    ind: Any = None,
    v: Any = None,
) -> None:
    """Set the elements at `indices` of the flattened array. `values` repeats if it is too short.

    `ind` and `v` are NumPy's names for these two.
    """
    indices, values = ind if indices is None else indices, v if values is None else values
    if indices is None or values is None:
        raise TypeError("put needs indices and values")
    check_target(a, "put")
    # Where `flat` is a copy, writing it back would undo another thread's write in between.
    with context_of(a).lock:
        flat = a.reshape(-1)
        index = _index(as_index_array(a, indices, error=TypeError).reshape(-1), flat, 0, mode)
        given = as_values(flat, values)
        if index.values.size and not a.size:
            raise IndexError("cannot replace elements of an empty array")
        if not given.size:
            return
        if isinstance(given, Array):
            given = take(given, counting(a, index.values.shape), mode="wrap")
        Picked(flat, [index], 0).write(given)
        if not are_views(flat, a):
            a[...] = flat.reshape(a.shape)


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    """For each slice along an axis, its elements at the matching slice of `indices`."""
    return _along_axis(_beside(arr, indices), indices, axis).read_as_subscript()


def put_along_axis(arr: Array, indices: Any, values: Any, axis: int | None) -> None:
    """Set the elements that `take_along_axis` would take."""
    check_target(arr, "put_along_axis")
    if axis is None:
        return put(arr, indices, broadcast_to(as_arrays(arr, values)[1], len(indices)))
    picked = _along_axis(arr, indices, axis)
    picked.write(fitted(as_values(arr, values), picked.shape))


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Array:
    """Each element `repeats` times, along an axis or in the flattened array.

    `repeats` is one count for all, or a count for each, which waits for the device.
    """
    array, axis = _along(_beside(a, repeats), axis)
    shape, size = array.shape, array.shape[axis]
    counts = as_index_array(array, repeats, error=TypeError).astype(INDEX_DTYPE, copy=False)
    if counts.shape not in ((), (1,), (size,)):
        raise ValueError(f"repeats of shape {counts.shape} do not fit an axis of length {size}")
    if counts.size <= 1:
        least = _only_count(repeats, counts) if counts.size else 0
        _check_repeats(least)
        before, after = shape[:axis], shape[axis + 1 :]
        copies = broadcast_to(expand_dims(array, axis + 1), (*before, size, least, *after))
        return copies.copy().reshape(*before, size * least, *after)
    ends = scan(counts, 0, "add", INDEX_DTYPE)
    _check_repeats(int(minimum(counts, ends).min()))  # A sum that overflows is negative at first.
    sources = search(ends, counting(array, (int(ends[-1]),)), "right")
    return Picked(array, [Index(sources, axis)], axis).read()


def _check_repeats(least: int) -> None:
    if least < 0:
        raise ValueError("repeats may not contain negative values, nor add up to 2**63 or more.")


def _only_count(repeats: Any, counts: Array) -> int:
    return int(counts.item() if isinstance(repeats, Array) else np.ravel(repeats)[0])


def _beside(x: Any, other: Any) -> Array:
    """`x` as an array; host data goes to the device of `other`, if that has one."""
    return as_arrays(x, other)[0] if isinstance(other, Array) else as_arrays(x)[0]


def _along(array: Array, axis: int | None) -> tuple[Array, int]:
    if axis is None or not array.ndim:
        array = array.reshape(-1)
    return array, normalize_axis_index(axis or 0, array.ndim)


def _index(values: Array, array: Array, axis: int, mode: str) -> Index:
    name, size = mode.strip().lower(), array.shape[axis]
    if name not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if name == "raise" or not size:
        return Index(values, axis, axis)
    values = values.astype(INDEX_DTYPE, copy=False)
    return Index(values % size if name == "wrap" else values.clip(0, size - 1), axis)


def _along_axis(array: Array, indices: Any, axis: int | None) -> Picked:
    if axis is None:
        array = array.reshape(-1)
    axis = normalize_axis_index(axis or 0, array.ndim)
    values = as_index_array(array, indices, "iu")
    if values.ndim != array.ndim:
        raise ValueError(
            f"`indices` must have the array's {array.ndim} dimensions, not {values.ndim}"
        )
    others = [
        Index(counting(array, (size, *(1,) * (array.ndim - 1 - d))), d)
        for d, size in enumerate(array.shape)
        if d != axis
    ]
    return Picked(array, [Index(values, axis, axis), *others], 0)


def check_target(x: object, name: str) -> Array:
    """`x`, if the function `name` can change it in place."""
    if not isinstance(x, Array):
        raise TypeError(f"{name} changes a gpuarr array in place, and got {type(x).__name__}")
    check_writable(x)
    return x
