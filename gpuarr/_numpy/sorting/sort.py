"""Sorting. Every sort is a stable one, with NaN last."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..._core import dtypes
from ..._core.access import context_of, layout_of, with_access
from ..._core.array import SCALAR, Array
from ..._core.operations import as_array, as_arrays
from ..._core.sort import sort_rows
from ..._core.write import check_writable
from ..creation.arrays import zeros
from ..manipulation.orders import in_order
from ..manipulation.shapes import moveaxis, ravel
from .lexical import lexical_order, order_by_rows, reordered

_KINDS = ("quicksort", "mergesort", "heapsort", "stable")


def sort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """A sorted copy. It is stable whatever `kind` and `stable` say, and NaN comes last."""
    _check_options(kind, order)
    array = as_array(a)
    rows, axis = _axis_last(array, axis)
    result = moveaxis(sorted_with_order(rows, descending, wants_order=False)[0], -1, axis)
    return in_order(result, layout_of(array).order) if result.ndim > 1 else result


def argsort(
    a: Any,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """The indices that sort `a`. Equal elements keep their order, also when `descending`."""
    _check_options(kind, order)
    array = as_array(a)
    rows, axis = _axis_last(array if array.ndim else array[None], axis)
    return in_order(moveaxis(lexical_order([rows], descending), -1, axis))


def lexsort(keys: Any, axis: int = -1) -> Array:
    """The indices that sort by the last key, with ties decided by the one before it, and so on."""
    if isinstance(keys, Array | np.ndarray) and keys.ndim > 1 and len(keys):
        axis = normalize_axis_index(axis, keys.ndim - 1)
        order = order_by_rows(moveaxis(keys, axis + 1, -1))
        return in_order(moveaxis(order, -1, axis))
    is_vector = isinstance(keys, Array | np.ndarray) and keys.ndim == 1
    arrays = as_arrays(*(keys[:1] if is_vector else keys))
    if not arrays:
        raise TypeError("lexsort needs at least one key")
    if len({each.shape for each in arrays}) > 1:
        raise ValueError("all keys need to be the same shape")
    if not arrays[0].ndim:  # Each key is one number, so there is one element to sort.
        normalize_axis_index(axis, 1)
        return with_access(zeros((), np.int64, device=arrays[0].device), SCALAR)
    order = lexical_order([_axis_last(each, axis)[0] for each in arrays])
    return in_order(moveaxis(order, -1, axis))


def partition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """A copy with the `kth` elements in their sorted places. It is sorted throughout."""
    return sort(_with_valid_kth(a, kth, axis, kind), axis, order=order)


def argpartition(
    a: Any, kth: Any, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Array:
    """The indices that `partition` would take."""
    return argsort(_with_valid_kth(a, kth, axis, kind), axis, order=order)


def sort_complex(a: Any) -> Array:
    """`sort`, with a complex result."""
    ordered = sort(a)
    if ordered.dtype.kind == "c":
        return ordered
    dtype = np.complex64 if ordered.dtype.char in "bhBH" else np.complex128
    return ordered.astype(dtypes.chosen(None, dtype, context_of(ordered)))


def partition_in_place(array: Array, kth: Any, axis: int, kind: str, order: None) -> None:
    sort_in_place(_with_valid_kth(array, kth, axis, kind), axis, order=order)


def sort_in_place(array: Array, axis: int = -1, *arguments: Any, **options: Any) -> None:
    check_writable(array)
    with context_of(array).lock:
        array[...] = sort(array, operator.index(axis), *arguments, **options)


def sorted_with_order(
    rows: Array, descending: bool = False, *, wants_order: bool = True
) -> tuple[Array, Array]:
    """Sort along the last axis. Without `wants_order`, the second result must not be used."""
    if rows.dtype.kind != "c":
        return sort_rows(rows, descending, values=True, indices=wants_order)
    order = lexical_order([rows], descending)
    return reordered(rows, order), order


def _axis_last(array: Array, axis: int | None) -> tuple[Array, int]:
    if axis is None:
        return ravel(array), 0
    axis = normalize_axis_index(axis, array.ndim)
    return moveaxis(array, axis, -1), axis


def _check_options(kind: str | None, order: None) -> None:
    if order is not None:
        raise ValueError("order= names the fields of a structured array. Use lexsort(keys).")
    # As in NumPy, the first letter decides.
    if kind is not None and kind.strip().lower()[:1] not in (each[0] for each in _KINDS):
        raise ValueError(f"sort kind must be one of {', '.join(_KINDS)}, not {kind!r}")


def _with_valid_kth(x: Any, kth: Any, axis: int | None, kind: str) -> Array:
    if kind != "introselect":
        raise ValueError(f"select kind must be 'introselect', not {kind!r}")
    array, places = as_array(x), np.asarray(kth)
    length = array.size if axis is None else array.shape[normalize_axis_index(axis, array.ndim)]
    if places.dtype.kind not in "iu":
        raise TypeError(f"kth must be an integer or integers, not {places.dtype}")
    if array.size and ((places < -length) | (places >= length)).any():
        raise ValueError(f"kth(={kth}) out of bounds ({length})")
    return array
