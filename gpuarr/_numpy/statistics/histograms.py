"""Counting values in bins."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import dtypes, host
from ..._core.array import Array
from ..._core.lookup import INDEX_DTYPE, gather
from ..._core.operations import as_array, as_arrays, common_context
from ..._core.scatter import tally
from ..creation.arrays import zeros
from ..indexing.advanced import as_index_array
from ..indexing.selection import where
from ..math.elementwise import fmax, fmin, isnan
from ..sorting.searching import searchsorted
from ..ufuncs.at import update_in_turn


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Array:
    """How often each integer from 0 up occurs, or the sum of its `weights`."""
    like = x if isinstance(x, Array) else weights if isinstance(weights, Array) else as_array(0)
    indices = as_index_array(like, x, error=TypeError)
    if indices.ndim != 1:
        raise ValueError(f"bincount takes a vector, not an array of shape {indices.shape}")
    if (length := operator.index(minlength)) < 0:
        raise ValueError("'minlength' must not be negative")
    if weights is not None:
        weights = _weights(indices, weights)
        if weights.dtype.kind == "c":
            raise TypeError("bincount takes no complex weights. Count the two parts separately.")
    if indices.size:
        # As uint64 a negative index is huge, so one maximum gives the length and finds negatives.
        largest = int(indices.astype(INDEX_DTYPE, copy=False).astype(np.uint64).max())
        if largest > np.iinfo(INDEX_DTYPE).max:
            raise ValueError("bincount takes no negative elements")
        length = max(length, largest + 1)
    if weights is None or not indices.size:
        return _count(indices, length)
    return _sum_weights(
        indices, length, weights, dtypes.chosen(None, float, common_context([like]))
    )


def histogram(
    x: Any,
    /,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    density: bool | None = None,
    weights: Any = None,
) -> tuple[Array, Array]:
    """The count, or the sum of `weights`, in each bin, and the bins' edges.

    `bins` is a number of equal bins over `range`, or the edges. The last bin has both its edges.
    """
    values = as_arrays(x, *(each for each in (bins, weights) if isinstance(each, Array)))[0]
    if values.dtype.kind == "c":
        raise TypeError("histogram takes no complex numbers. Count the two parts separately.")
    if values.dtype.kind == "b":
        values = values.astype(np.uint8)
    if isinstance(bins, str):
        raise TypeError(
            f"bins={bins!r} is not supported. Pass a number of bins, or the edges from "
            "numpy.histogram_bin_edges(np.asarray(x), bins)."
        )
    if bins.ndim if isinstance(bins, Array) else np.ndim(bins):
        edges = _checked_edges(as_arrays(values, bins)[1])
        indices = _searched_bins(values, edges)
    else:
        indices, edges = _equal_bins(values, _equal_edges(values, operator.index(bins), range))

    length = len(edges) - 1
    if weights is None:
        counts = _count(indices, length)
    else:
        weights = _weights(values, weights)
        widest = np.result_type(weights.dtype, float if weights.dtype.kind in "fc" else int)
        working = dtypes.chosen(None, widest, common_context([values]))
        sums = _sum_weights(indices.ravel(), length + 1, weights.ravel(), working)
        counts = sums[:length].astype(weights.dtype)
    if density:
        widths = (edges[1:] - edges[:-1]).astype(
            dtypes.chosen(None, float, common_context([edges]))
        )
        counts = counts / widths / counts.sum()
    return counts, edges


def _equal_edges(values: Array, bins: int, limits: tuple[float, float] | None) -> NDArray[Any]:
    """NumPy's edges to the bit, which follow from the two limits alone."""
    extremes = [values.min(), values.max()] if limits is None and values.size else []
    sample = np.array([host.snapshot(each) for each in extremes], values.dtype)
    if limits is not None:
        first, last = (
            host.snapshot(each)[()] if isinstance(each, Array) else each for each in limits
        )
        limits = first, last
    return np.histogram_bin_edges(sample, bins, limits)


def _checked_edges(edges: Array) -> Array:
    if edges.ndim != 1 or not edges.size:
        raise ValueError(
            f"`bins` must be a number or a vector of edges, not of shape {edges.shape}"
        )
    if (edges[:-1] > edges[1:]).any():
        raise ValueError("`bins` must increase monotonically, when an array")
    return edges


def _searched_bins(values: Array, edges: Array) -> Array:
    """Each value's bin, or the number of bins if it is in none."""
    first, last = edges[0], edges[-1]
    # Edges are compared as in a sort, where NaN is above every number.
    is_inside = ((values >= first) | isnan(values)) & ((values <= last) | isnan(last))
    return where(is_inside, searchsorted(edges[1:-1], values, "right"), len(edges) - 1)


def _equal_bins(values: Array, known: NDArray[Any]) -> tuple[Array, Array]:
    """The result of `_searched_bins`, mostly by arithmetic, and the edges on the device."""
    context, bins = common_context([values]), len(known) - 1
    edges = host.upload(context, known, dtypes.chosen(None, known.dtype, context))
    first, last = host.snapshot(edges[::bins])
    with np.errstate(all="ignore"):
        scale = edges.dtype.type(bins) / (last - first)
        # Arithmetic finds the bin only if rounding errors are far smaller than a bin's width.
        is_fine = max(abs(first), abs(last)) * scale * np.finfo(edges.dtype).eps < 1 / 16
    if not (is_fine and scale > 0 and bins < np.iinfo(np.int32).max):
        return _searched_bins(values, edges), edges
    values = values.astype(edges.dtype, copy=False)
    # Estimate the nearest edge, and compare with its exact value to pick the bin on either side.
    nearest = fmin(fmax((values - first) * scale + 0.5, 0), bins - 1).astype(np.int32)
    found = nearest - (values < gather(edges, nearest))
    return where((values >= first) & (values <= last), found, bins), edges


def _weights(values: Array, given: Any) -> Array:
    weights = as_arrays(values, given)[1]
    if weights.shape != values.shape:
        raise ValueError(f"weights must have the data's shape, {values.shape}, not {weights.shape}")
    return weights


def _count(indices: Array, length: int) -> Array:
    counts = zeros(length, INDEX_DTYPE, device=indices.device)
    if indices.size and length:
        tally(counts, indices)
    return counts


def _sum_weights(indices: Array, length: int, weights: Array, dtype: np.dtype[Any]) -> Array:
    sums = zeros(length, dtype, device=indices.device)
    if indices.size:
        offsets = indices.astype(INDEX_DTYPE)
        update_in_turn(sums, offsets, "add", (dtype,) * 3, weights.astype(dtype, copy=False))
    return sums
