"""Counting values in bins."""

from __future__ import annotations

import math
import operator
from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import dtypes, host
from ..._core.array import Array
from ..._core.lookup import INDEX_DTYPE, gather
from ..._core.operations import as_array, as_arrays, common_context
from ..._core.scatter import tally, weighted_tally
from ..creation.arrays import checked_shape, zeros
from ..indexing.advanced import as_index_array
from ..indexing.selection import where
from ..math.elementwise import fmax, fmin, isnan
from ..sorting.searching import searchsorted
from ..ufuncs.at import update_in_turn
from .bin_rules import count_by_rule


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Array:
    """How often each integer from 0 up occurs, or the sum of its `weights`."""
    like = x if isinstance(x, Array) else weights if isinstance(weights, Array) else as_array(0)
    indices = as_index_array(like, x, error=TypeError)
    if indices.ndim != 1:
        raise ValueError(f"bincount takes a vector, not an array of shape {indices.shape}")
    if (length := operator.index(minlength)) < 0:
        raise ValueError("'minlength' must not be negative")
    if weights is not None:
        weights = _real_weights(indices, weights)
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
    a: Any,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    density: bool | None = None,
    weights: Any = None,
) -> tuple[Array, Array]:
    """The count, or the sum of `weights`, in each bin, and the bins' edges.

    `bins` is a number of equal bins over `range`, the name of a rule for that number, such as
    `"auto"`, or the edges. The last bin has both its edges.
    """
    values = _as_values(a, bins, weights)
    if _are_edges(bins):
        edges = _checked_edges(as_arrays(values, bins)[1])
        indices = _searched_bins(values, edges)
    else:
        indices, edges = _equal_bins(values, _equal_edges(values, bins, range, weights))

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
        counts = counts / _widths(edges) / counts.sum()
    return counts, edges


def histogram_bin_edges(
    a: Any, bins: Any = 10, range: tuple[float, float] | None = None, weights: Any = None
) -> Array:
    """The edges that `histogram` would use."""
    values = _as_values(a, bins, weights)
    if weights is not None:
        _weights(values, weights)
    if _are_edges(bins):
        return _checked_edges(as_arrays(values, bins)[1])
    return _uploaded(values, _equal_edges(values, bins, range, weights))


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Array, Array, Array]:
    """`histogramdd` of two coordinates. `bins` may also be one vector of edges for both."""
    if len(x) != len(y):
        raise ValueError("x and y must have the same length.")
    if _has_length(bins) and len(bins) not in (1, 2):
        bins = [bins, bins]
    counts, (x_edges, y_edges) = histogramdd([x, y], bins, range, density, weights)
    return counts, x_edges, y_edges


def histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Array, list[Array]]:
    """The count of points, as floats, in each cell of a grid, and each axis's edges.

    `sample` has a row for each point, or is a sequence of coordinate vectors. `bins` and `range`
    have an entry for each axis, and `bins` may be one number for all.
    """
    coordinates = _coordinates(sample, weights)
    bins = bins if _has_length(bins) else [bins] * len(coordinates)
    limits = [None] * len(coordinates) if range is None else range
    if len(bins) != len(coordinates) or len(limits) != len(coordinates):
        raise ValueError(f"bins and range need an entry for each of {len(coordinates)} dimensions")
    found = [_bins_along(*each) for each in zip(coordinates, bins, limits, strict=True)]
    edges = [each for _, each in found]
    shape = checked_shape([len(each) - 1 for each in edges])
    size = math.prod(shape)

    cells: Any = np.int32(0) if size < np.iinfo(np.int32).max else np.int64(0)
    is_outside: Any = False
    for (indices, _), length in zip(found, shape, strict=True):
        cells, is_outside = cells * length + indices, is_outside | (indices == length)
    cells = where(is_outside, size, cells)
    real = dtypes.chosen(None, float, common_context([cells]))
    if weights is None:
        counts = _count(cells, size).astype(real).reshape(shape)
    else:
        sums = _sum_weights(cells, size + 1, _real_weights(cells, weights), real)
        counts = sums[:size].reshape(shape)
    if density:
        total = counts.sum()
        for axis, each in enumerate(edges):
            counts = counts / _widths(each).reshape(-1, *[1] * (len(shape) - 1 - axis))
        counts = counts / total
    return counts, edges


def _as_values(data: Any, *beside: Any) -> Array:
    values = as_arrays(data, *(each for each in beside if isinstance(each, Array)))[0]
    if values.dtype.kind == "c":
        raise TypeError("histogram takes no complex numbers. Count the two parts separately.")
    return values.astype(np.uint8) if values.dtype.kind == "b" else values


def _coordinates(sample: Any, weights: Any) -> list[Array]:
    """A vector for each dimension, all of one dtype."""
    if isinstance(sample, list | tuple) and sample and _are_edges(sample[0]):
        vectors = [_as_values(each, *sample, weights) for each in sample]
    else:
        points = _as_values(sample, weights)
        vectors = list(points.T) if points.ndim > 1 else [points.reshape(-1)]
    if not vectors or {each.shape for each in vectors} != {vectors[0].shape[:1]}:
        raise ValueError("sample must be a matrix of points, or vectors of one length")
    common = np.result_type(*(each.dtype for each in vectors))
    dtype = dtypes.chosen(None, common, common_context(vectors))
    return [each.astype(dtype, copy=False) for each in vectors]


def _bins_along(values: Array, bins: Any, limits: Any) -> tuple[Array, Array]:
    """For one axis of `histogramdd`, each value's bin and the edges."""
    if _are_edges(bins):
        edges = _checked_edges(as_arrays(values, bins)[1])
        return _searched_bins(values, edges), edges
    extremes, limits = _limits(values, limits)
    return _equal_bins(values, np.histogramdd(extremes[:, None], [_on_host(bins)], [limits])[1][0])


def _are_edges(bins: Any) -> bool:
    return bool(bins.ndim if isinstance(bins, Array) else np.ndim(bins))


def _has_length(bins: Any) -> bool:
    return bool(bins.ndim) if isinstance(bins, Array | np.ndarray) else isinstance(bins, Sized)


def _on_host(number: Any) -> Any:
    return host.snapshot(number)[()] if isinstance(number, Array) else number


def _limits(values: Array, given: Any) -> tuple[NDArray[Any], Any]:
    """Data and a range on the host, for which NumPy gives the same equal bins, to the bit."""
    extremes = [values.min(), values.max()] if given is None and values.size else []
    sample = np.array([host.snapshot(each) for each in extremes], values.dtype)
    return sample, None if given is None else tuple(map(_on_host, given))


def _equal_edges(values: Array, bins: Any, limits: Any, weights: Any) -> NDArray[Any]:
    sample, limits = _limits(values, limits)
    if isinstance(bins, str):
        if weights is not None:
            raise TypeError("A rule for the number of bins takes no weights. Pass a number.")
        first, last = np.histogram_bin_edges(sample, 1, limits)
        inside = values.ravel() if limits is None else values[(values >= first) & (values <= last)]
        bins = count_by_rule(bins, inside, first, last)
    return np.histogram_bin_edges(sample, operator.index(bins), limits)


def _uploaded(like: Array, edges: NDArray[Any]) -> Array:
    context = common_context([like])
    return host.upload(context, edges, dtypes.chosen(None, edges.dtype, context))


def _widths(edges: Array) -> Array:
    return (edges[1:] - edges[:-1]).astype(dtypes.chosen(None, float, common_context([edges])))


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
    edges, bins = _uploaded(values, known), len(known) - 1
    first, last = host.snapshot(edges[::bins])
    with np.errstate(all="ignore"):
        scale = edges.dtype.type(bins) / (last - first)
        # Arithmetic finds the bin only if rounding errors are far smaller than a bin's width.
        is_fine = max(abs(first), abs(last)) * scale * np.finfo(edges.dtype).eps < 1 / 16
    is_narrower = values.dtype.kind == "f" and values.itemsize > edges.itemsize
    if is_narrower or not (is_fine and scale > 0 and bins < np.iinfo(np.int32).max):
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


def _real_weights(values: Array, given: Any) -> Array:
    if (weights := _weights(values, given)).dtype.kind == "c":
        raise TypeError("The weights must be real. Count the two parts separately.")
    return weights


def _count(indices: Array, length: int) -> Array:
    counts = zeros(length, INDEX_DTYPE, device=indices.device)
    if indices.size and length:
        tally(counts, indices)
    return counts


def _sum_weights(indices: Array, length: int, weights: Array, dtype: np.dtype[Any]) -> Array:
    if not indices.size:
        return zeros(length, dtype, device=indices.device)
    weights = weights.astype(dtype, copy=False)
    if (sums := weighted_tally(indices, weights, length)) is None:
        sums = zeros(length, dtype, device=indices.device)
        update_in_turn(sums, indices.astype(INDEX_DTYPE), "add", (dtype,) * 3, weights)
    return sums
