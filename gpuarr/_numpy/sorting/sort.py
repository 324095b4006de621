"""Sorting. Every sort is a stable one, with NaN last."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from ..._core.sort import sort_rows
from ..._core.write import check_writable
from ..indexing.taking import take_along_axis
from ..manipulation.shapes import moveaxis, ravel
from ..math.elementwise import isnan

_KINDS = ("quicksort", "mergesort", "heapsort", "stable")


def sort(
    x: Any,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """A sorted copy. It is stable whatever `kind` and `stable` say, and NaN comes last."""
    _check_options(kind, order)
    rows, axis = _axis_last(as_array(x), axis)
    return moveaxis(sorted_with_order(rows, descending, wants_order=False)[0], -1, axis)


def argsort(
    x: Any,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    descending: bool = False,
    stable: bool | None = True,
) -> Array:
    """The indices that sort `x`. Equal elements keep their order, also when `descending`."""
    _check_options(kind, order)
    array = as_array(x)
    rows, axis = _axis_last(array if array.ndim else array[None], axis)
    return moveaxis(lexical_order([rows], descending), -1, axis)


def lexsort(keys: Any, axis: int = -1) -> Array:
    """The indices that sort by the last key, with ties decided by the one before it, and so on."""
    arrays = as_arrays(*keys)
    if not arrays:
        raise TypeError("lexsort needs at least one key")
    if len({each.shape for each in arrays}) > 1:
        raise ValueError("all keys need to be the same shape")
    return moveaxis(lexical_order([_axis_last(each, axis)[0] for each in arrays]), -1, axis)


def partition(x: Any, /, kth: Any, axis: int | None = -1) -> Array:
    """A copy with the `kth` elements in their sorted places. It is sorted throughout."""
    return sort(_with_valid_kth(x, kth, axis), axis)


def argpartition(x: Any, /, kth: Any, axis: int | None = -1) -> Array:
    """The indices that `partition` would take."""
    return argsort(_with_valid_kth(x, kth, axis), axis)


def sort_in_place(array: Array, axis: int = -1, *arguments: Any, **options: Any) -> None:
    check_writable(array)
    array[...] = sort(array, operator.index(axis), *arguments, **options)


def sorted_with_order(
    rows: Array, descending: bool = False, *, wants_order: bool = True
) -> tuple[Array, Array]:
    """Sort along the last axis. Without `wants_order`, the second result must not be used."""
    if rows.dtype.kind != "c":
        return sort_rows(rows, descending, values=True, indices=wants_order)
    order = lexical_order([rows], descending)
    return take_along_axis(rows, order, axis=-1), order


def lexical_order(keys: Sequence[Array], descending: bool = False) -> Array:
    """The indices that sort along the last axis, by keys of rising weight."""
    first, *others = (part for key in keys for part in _real_keys(key, descending))
    order = sort_rows(first, descending, values=False, indices=True)[1]
    for key in others:
        reordered = take_along_axis(key, order, axis=-1)
        refinement = sort_rows(reordered, descending, values=False, indices=True)[1]
        order = take_along_axis(order, refinement, axis=-1)
    return order


def _real_keys(key: Array, descending: bool) -> list[Array]:
    """NumPy's order of complex numbers is a + bj, a + nan j, nan + bj, nan + nan j."""
    if key.dtype.kind != "c":
        return [key]
    group = isnan(key.real) * np.int8(2) + isnan(key.imag)
    return [key.imag, key.real, group * (-1 if descending else 1)]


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


def _with_valid_kth(x: Any, kth: Any, axis: int | None) -> Array:
    array, places = as_array(x), np.asarray(kth)
    length = array.size if axis is None else array.shape[normalize_axis_index(axis, array.ndim)]
    if places.dtype.kind not in "iu":
        raise TypeError(f"kth must be an integer or integers, not {places.dtype}")
    if array.size and ((places < -length) | (places >= length)).any():
        raise ValueError(f"kth(={kth}) out of bounds ({length})")
    return array
