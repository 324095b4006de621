"""Distinct values and membership. The number of distinct values is downloaded."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from ..creation.arrays import empty_like, full_like, ones, zeros_like
from ..creation.ranges import arange
from ..indexing.selection import nonzero
from ..indexing.taking import take
from ..manipulation.joining import concat
from ..manipulation.orders import in_order
from ..manipulation.shapes import moveaxis
from ..math.cumulative import cumsum
from ..math.elementwise import equal, isnan, minimum
from ..statistics import reductions as statistics
from .lexical import order_by_rows
from .searching import searchsorted
from .sort import sort, sorted_with_order

_NUMBERS = (bool, int, float, complex)


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_values(x: Any) -> Array:
    """The distinct values, sorted. Each NaN is distinct."""
    return unique(x, equal_nan=False)  # type: ignore[no-any-return]


def unique_counts(x: Any) -> UniqueCountsResult:
    """`unique_values`, and how often each occurs."""
    return UniqueCountsResult(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: Any) -> UniqueInverseResult:
    """`unique_values`, and the indices into them that rebuild `x`."""
    return UniqueInverseResult(*unique(x, return_inverse=True, equal_nan=False))


def unique_all(x: Any) -> UniqueAllResult:
    """`unique_values`, where each first occurs, the indices that rebuild `x`, and the counts."""
    return UniqueAllResult(*unique(x, True, True, True, equal_nan=False))


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Any:
    """The distinct values, or slices along `axis`, always sorted; with what else is asked for."""
    array = as_array(ar)
    if axis is not None:
        axis = normalize_axis_index(axis, array.ndim)
    if axis is None or array.ndim == 1:
        axis, shape = 0, array.shape
        ordered, order = sorted_with_order(
            array.ravel(), wants_order=return_index or return_inverse
        )
        differs = ordered[1:] != ordered[:-1]
        if equal_nan and array.dtype.kind in "fc":
            differs = differs & ~isnan(ordered[:-1])  # Only NaN follows a NaN.
    else:
        shape = (array.shape[axis],)
        ordered, order, differs = _sorted_slices(moveaxis(array, axis, 0))

    is_first = ones(len(ordered), bool, device=array.device)
    is_first[1:] = differs
    (starts,) = nonzero(is_first)
    results = [moveaxis(take(ordered, starts, axis=0), 0, axis)]
    if return_index:
        results.append(take(order, starts))
    if return_inverse:
        inverse = empty_like(order)
        inverse[order] = cumsum(is_first) - 1
        results.append(inverse.reshape(shape))
    if return_counts:
        ends = full_like(starts, len(ordered))
        ends[:-1] = starts[1:]
        results.append(ends - starts)
    return tuple(results) if len(results) > 1 else results[0]


def isin(
    element: Any,
    test_elements: Any,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: str | None = None,
) -> Array:
    """Whether each element is among `test_elements`. `assume_unique` and `kind` do nothing."""
    if kind not in (None, "sort", "table"):
        raise ValueError(f"kind must be None, 'sort' or 'table', not {kind!r}")
    if isinstance(test_elements, set | frozenset):
        test_elements = list(test_elements)
    if type(test_elements) in _NUMBERS:
        found = equal(element, test_elements)
    elif type(element) in _NUMBERS:
        found = statistics.any(equal(element, test_elements))
    else:
        found = _search(*as_arrays(element, test_elements))
    return in_order(~found if invert else found)


def intersect1d(
    ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The sorted distinct values that are in both; with `return_indices`, where each first is."""
    first, second = (each.reshape(-1) for each in as_arrays(ar1, ar2))
    sources: list[Array] = []
    if not assume_unique and return_indices:
        (first, in_first), (second, in_second) = unique(first, True), unique(second, True)
        sources = [in_first, in_second]
    elif not assume_unique:
        first, second = unique(first), unique(second)
    ordered, order = sorted_with_order(concat([first, second]), wants_order=return_indices)
    is_shared = ordered[1:] == ordered[:-1]
    if not return_indices:
        return ordered[:-1][is_shared]
    (places,) = nonzero(is_shared)
    indices = [take(order, places), take(order, places + 1) - len(first)]
    return take(ordered, places), *(map(take, sources, indices) if sources else indices)


def union1d(ar1: Any, ar2: Any) -> Array:
    """The sorted distinct values that are in either."""
    return unique(concat([ar1, ar2], None))  # type: ignore[no-any-return]


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Array:
    """The distinct values of `ar1` that are not in `ar2`: sorted, unless `assume_unique`."""
    first, second = as_arrays(ar1, ar2)
    values: Array = first.reshape(-1) if assume_unique else unique(first)
    return values[isin(values, second, invert=True)]


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Array:
    """The sorted distinct values that are in exactly one of the two."""
    arrays = as_arrays(ar1, ar2)
    ordered = sort(concat(arrays if assume_unique else [unique(each) for each in arrays], None))
    is_boundary = ones(len(ordered) + 1, bool, device=ordered.device)
    is_boundary[1:-1] = ordered[1:] != ordered[:-1]
    return ordered[is_boundary[1:] & is_boundary[:-1]]


def _search(elements: Array, candidates: Array) -> Array:
    if not candidates.size:
        return zeros_like(elements, bool)
    common = np.result_type(elements.dtype, candidates.dtype)
    if common.kind == "f" and {elements.dtype.kind, candidates.dtype.kind} == {"i", "u"}:
        # A float would round them. As uint64, -1 matches 2**64 - 1, which `equal` below rejects.
        common = np.dtype(np.uint64)
    common = dtypes.chosen(None, common, context_of(elements))
    ordered = sort(candidates.astype(common, copy=False), axis=None)
    places = searchsorted(ordered, elements.astype(common, copy=False))
    nearest = take(ordered, minimum(places, ordered.size - 1))
    return equal(elements, nearest.astype(candidates.dtype) if common == np.uint64 else nearest)


def _sorted_slices(slices: Array) -> tuple[Array, Array, Array]:
    """The slices along the first axis in order, that order, and which differ from the previous."""
    if slices.size:
        keys = slices.reshape(len(slices), -1).T
        order = order_by_rows(keys[::-1])
    else:
        order = arange(len(slices), device=slices.device)
    ordered = take(slices, order, axis=0)
    return ordered, order, statistics.any(ordered[1:] != ordered[:-1], tuple(range(1, slices.ndim)))
