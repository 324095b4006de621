"""Medians and quantiles, from a sorted copy. `overwrite_input` is accepted and does nothing."""

from __future__ import annotations

import functools
import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import dtypes
from ..._core.access import context_of, layout_of, set_access
from ..._core.array import SCALAR, Array
from ..._core.lookup import counting
from ..._core.operations import as_array, as_arrays
from ..._core.reduce import reduced_layout
from ..._kernels.types import DType, value_dtype
from ..creation.arrays import full
from ..indexing.selection import where
from ..indexing.taking import take, take_along_axis
from ..manipulation.orders import in_order
from ..manipulation.shapes import broadcast_to
from ..math.elementwise import isnan, maximum, minimum
from ..sorting.lexical import reordered
from ..sorting.sort import sort, sorted_with_order
from ..ufuncs.output import deliver
from ..ufuncs.reduce import Axis, reduced_axes
from . import reductions as statistics
from .quantile_methods import METHODS, PICKING, between
from .reductions import Out
from .weighted import aligned_weights


def median(
    a: Any,
    axis: Axis = None,
    out: Out = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The middle value, or the mean of the two middle values. NaN if there is a NaN."""
    return deliver(_Samples(a, axis, keepdims, skips_nan=False).median(), out)


def nanmedian(
    a: Any,
    axis: Axis = None,
    out: Out = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:
    """The `median` of the values that are not NaN."""
    return deliver(_Samples(a, axis, keepdims, skips_nan=True).median(), out)


def quantile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """The quantiles `q`, from 0 to 1. `weights` go with the method `"inverted_cdf"`."""
    return deliver(
        _Samples(a, axis, keepdims, skips_nan=False).quantile(q, 1, method, weights), out
    )


def nanquantile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """The `quantile` of the values that are not NaN."""
    return deliver(_Samples(a, axis, keepdims, skips_nan=True).quantile(q, 1, method, weights), out)


def percentile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """As `quantile`, with `q` from 0 to 100."""
    return deliver(
        _Samples(a, axis, keepdims, skips_nan=False).quantile(q, 100, method, weights), out
    )


def nanpercentile(
    a: Any,
    q: Any,
    axis: Axis = None,
    out: Out = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    weights: Any = None,
) -> Array:
    """The `percentile` of the values that are not NaN."""
    return deliver(
        _Samples(a, axis, keepdims, skips_nan=True).quantile(q, 100, method, weights), out
    )


class _Samples:
    """An array with the reduced axes merged into its rows.

    Ranks are NumPy arrays where all rows have the same number of values, and otherwise device
    arrays. NumPy's ufuncs take both.
    """

    def __init__(self, x: Any, axis: Axis, keepdims: bool, *, skips_nan: bool) -> None:
        array = as_array(x)
        axes = reduced_axes(array, axis)
        kept = [d for d in range(array.ndim) if d not in axes]
        length = math.prod(array.shape[d] for d in axes)
        rows = math.prod(array.shape[d] for d in kept)
        sizes = enumerate(array.shape)
        self._shape = tuple(size if d in kept else 1 for d, size in sizes if keepdims or d in kept)
        self._array, self._axis, self._order = array, axis, [*kept, *axes]
        self._rows = array.transpose(self._order).reshape(rows, length)
        self._skips_nan = skips_nan
        self._median_order = reduced_layout(layout_of(array), axes, array.dtype, keepdims).order
        self._may_hold_nan = array.dtype.kind in "fc"

    @functools.cached_property
    def _sorted(self) -> Array:
        return sort(self._rows)

    def median(self) -> Array:
        dtype = self._real_dtype(self._rows.dtype)
        if not self._rows.size:
            return self._without_values((), dtype)
        last = self._last_rank()
        lower, upper = (self._at((last + each) // 2).astype(value_dtype(dtype)) for each in (0, 1))
        middle = where(last % 2 == 0, lower, (lower + upper) / 2)
        return in_order(self._finish(middle.astype(dtype, copy=False), ()), self._median_order)

    def quantile(self, q: Any, whole: int, method: str, weights: Any) -> Array:
        given, fractions, method = self._rows.dtype, _fractions(q, whole), method.strip().lower()
        if given.kind == "c":
            raise TypeError("quantiles need an array of real numbers")
        if method not in METHODS:
            raise ValueError(f"{method!r} is not a valid method. Use {', '.join(METHODS)}.")
        if weights is not None and method != "inverted_cdf":
            raise ValueError(f"Only method 'inverted_cdf' supports weights. Got: {method}.")
        if not self._rows.shape[1] and not self._skips_nan:
            raise IndexError("cannot take a quantile of an empty axis")
        is_weak = type(q) in (int, float) or fractions.dtype.kind != "f"
        dtype = self._real_dtype(given if is_weak else np.result_type(given, fractions))
        if method == "linear" and fractions.dtype.kind != "f":
            method = "lower"  # There is nothing to interpolate, so NumPy keeps the dtype.
        if given.kind == "b" and method not in PICKING:
            raise TypeError("Cannot interpolate between booleans. Use x.astype(float).")
        if not self._rows.size:
            return self._without_values(fractions.shape, dtype)

        if weights is not None:
            values = self._weighted(fractions, self._as_rows(weights))
        else:
            last = self._last_rank()
            count, row = (self._as_real(x, fractions) for x in (last + 1, fractions.reshape(1, -1)))
            if method in PICKING:
                values = self._at(_within(PICKING[method](count, row), last))
            else:
                values = self._interpolate(*between(method, count, row), last, dtype)
        return in_order(self._finish(values, fractions.shape))

    def _interpolate(self, rank: Any, weight: Any, last: Any, dtype: DType) -> Array:
        lower, upper = (
            self._at(_within(rank, last, step)).astype(dtype, copy=False) for step in (0, 1)
        )
        # Going from the nearer end makes the result exact there, and monotonic.
        from_lower = lower + (upper - lower) * weight.astype(dtype)
        from_upper = upper - (upper - lower) * (1 - weight).astype(dtype)
        return where(weight < 0.5, from_lower, from_upper)

    def _as_rows(self, given: Any) -> Array:
        """Weights of the array's shape, or of its reduced axes, arranged as its rows are."""
        array, weights = as_arrays(self._array, given)
        weights = broadcast_to(aligned_weights(weights, array, self._axis), array.shape)
        return weights.transpose(self._order).reshape(self._rows.shape)

    def _weighted(self, fractions: NDArray[Any], weights: Array) -> Array:
        """The first value at which the running share of the weights reaches each fraction."""
        self._sorted, order = sorted_with_order(self._rows)
        real = self._real_dtype(np.dtype(np.float64))
        ordered = reordered(weights, order).astype(real)
        if self._skips_nan and self._may_hold_nan:
            # A row of only NaN keeps its weights, and so gives NaN.
            ordered = where(isnan(self._sorted) & ~isnan(self._sorted[:, :1]), 0, ordered)
        sums = ordered.cumsum(1)
        totals = sums[:, -1:]
        if (weights < 0).any() | ~((totals > 0) & (totals < math.inf)).all():
            raise ValueError("Weights must be finite and non-negative, and not all zero.")
        dtype = self._real_dtype(fractions.dtype)
        shares = (sums / totals).astype(dtype)[:, None]
        wanted = fractions.reshape(-1, 1).astype(dtype)
        # Asking for a weight keeps a rounding error in the sums from picking a value without one.
        has_weight = (ordered > 0)[:, None]
        is_reached = has_weight & (shares >= wanted)
        ranks = counting(weights, weights.shape[1:])
        last = where(has_weight, ranks, 0).max(2)
        return self._at(minimum(where(is_reached, ranks, len(ranks)).min(2), last))

    def _last_rank(self) -> Any:
        if self._skips_nan and self._may_hold_nan:
            count = statistics.sum(~isnan(self._sorted), axis=1, keepdims=True)
            return maximum(count - 1, 0)  # A row with nothing else gives its first NaN.
        return np.array([[self._rows.shape[1] - 1]])

    def _as_real(self, value: Any, fractions: NDArray[Any]) -> Any:
        """In the dtype of the ranks, which is that of `q` as far as the device has it."""
        dtype = np.promote_types(
            fractions.dtype, np.float32 if fractions.dtype.kind == "f" else "d"
        )
        on_device = self._skips_nan and self._may_hold_nan
        return value.astype(self._real_dtype(dtype) if on_device else dtype)

    def _real_dtype(self, dtype: DType) -> DType:
        context = context_of(self._rows)
        return dtypes.chosen(None, dtype if dtype.kind in "fc" else np.float64, context)

    def _at(self, ranks: Any) -> Array:
        if isinstance(ranks, Array):
            return take_along_axis(self._sorted, ranks, axis=1)
        return take(self._sorted, ranks[0], axis=1)

    def _without_values(self, q_shape: tuple[int, ...], dtype: DType) -> Array:
        if math.prod(self._shape):
            warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=4)
        return full(q_shape + self._shape, np.nan, dtype, device=self._rows.device)

    def _finish(self, values: Array, q_shape: tuple[int, ...]) -> Array:
        """`values` has a row for each sample and a column for each quantile."""
        if self._may_hold_nan and not self._skips_nan:
            largest = self._sorted[:, -1:]
            values = where(isnan(largest), largest, values)
        result = values.T.reshape(q_shape + self._shape)
        if not result.ndim:
            set_access(result, SCALAR)
        return result


def _within(ranks: Any, last: Any, step: int = 0) -> Any:
    return np.minimum(np.maximum(ranks.astype(np.int64) + step, 0), last)


def _fractions(q: Any, whole: int) -> NDArray[Any]:
    given = np.asarray(q)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"q must be real, not {given.dtype}")
    if not ((given >= 0) & (given <= whole)).all():
        name = "Quantiles" if whole == 1 else "Percentiles"
        raise ValueError(f"{name} must be in the range [0, {whole}]")
    return given if whole == 1 else np.asarray(given / whole)
