"""Reductions. Each takes NumPy's `axis`, `out` and `keepdims`, and launches at once."""

from __future__ import annotations

import builtins
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.facts import note_range
from ..._core.operations import as_array, as_arrays
from ..._core.reduce import reduce
from ..._kernels.types import DType, value_dtype
from ..data_types.casting import as_dtype
from ..manipulation.orders import in_order
from ..manipulation.shapes import reshape
from ..math.elementwise import (
    add,
    divide,
    logical_and,
    logical_or,
    maximum,
    minimum,
    multiply,
    sqrt,
    square,
    subtract,
)
from ..ufuncs.output import check_holds_no_more, deliver
from ..ufuncs.reduce import (
    Axes,
    Axis,
    as_mask,
    reduce_by,
    reduced_axes,
    reduced_count,
    without_elements,
)

Out = Array | None


def sum(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The sum, added as a tree."""
    return deliver(reduce_by(add, as_array(a), axis, dtype, keepdims, initial, where), out)


def prod(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The product."""
    return deliver(reduce_by(multiply, as_array(a), axis, dtype, keepdims, initial, where), out)


def min(
    a: Any,
    axis: Axis = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The smallest value, or NaN if there is one."""
    return deliver(reduce_by(minimum, as_array(a), axis, None, keepdims, initial, where), out)


def max(
    a: Any,
    axis: Axis = None,
    out: Out = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """The largest value, or NaN if there is one."""
    return deliver(reduce_by(maximum, as_array(a), axis, None, keepdims, initial, where), out)


amin, amax = min, max


def ptp(a: Any, axis: Axis = None, out: Out = None, keepdims: bool = False) -> Array:
    """The largest value less the smallest."""
    array = as_array(a)
    return deliver(max(array, axis, None, keepdims) - min(array, axis, None, keepdims), out)


def any(
    a: Any, axis: Axis = None, out: Out = None, keepdims: bool = False, *, where: Any = True
) -> Array:
    """Whether any element is true."""
    return deliver(reduce_by(logical_or, as_array(a), axis, None, keepdims, None, where), out)


def all(
    a: Any, axis: Axis = None, out: Out = None, keepdims: bool = False, *, where: Any = True
) -> Array:
    """Whether every element is true."""
    return deliver(reduce_by(logical_and, as_array(a), axis, None, keepdims, None, where), out)


def argmin(a: Any, axis: int | None = None, out: Out = None, *, keepdims: bool = False) -> Array:
    """The index of the first NaN, or else of the first smallest value."""
    return _find("less", "argmin", as_array(a), axis, out, keepdims)


def argmax(a: Any, axis: int | None = None, out: Out = None, *, keepdims: bool = False) -> Array:
    """The index of the first NaN, or else of the first largest value."""
    return _find("greater", "argmax", as_array(a), axis, out, keepdims)


def mean(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Array:
    """The arithmetic mean."""
    sample = Sample.of(as_array(a), axis, dtype, keepdims, where)
    if where is True and not sample.size:
        warnings.warn("Mean of empty slice", RuntimeWarning, stacklevel=2)
    return deliver(as_dtype(sample.mean_of(sample.array), sample.dtype), out)


def var(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The variance, in two passes. `correction` is the standard's name for `ddof`."""
    sample = Sample.of(as_array(a), axis, dtype, keepdims, where)
    variance = sample.variance(sample.freedom(ddof, correction), mean)
    return deliver(sample.as_spread(variance, dtype), out)


def std(
    a: Any,
    axis: Axis = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
    mean: Any = None,
    correction: float | None = None,
) -> Array:
    """The square root of `var`."""
    sample = Sample.of(as_array(a), axis, dtype, keepdims, where)
    variance = sample.variance(sample.freedom(ddof, correction), mean)
    return deliver(sample.deviation(variance, dtype), out)


class Sample(NamedTuple):
    """The elements of which a mean or a variance is taken."""

    array: Array
    axes: Axes
    dtype: DType
    """Of the mean. Sums are in float32 for float16, where they would overflow."""
    keepdims: bool
    where: Any
    size: Any
    """A number or, with a mask, an array."""

    @classmethod
    def of(
        cls, array: Array, axis: Axis, dtype: DTypeLike | None, keepdims: bool, where: Any
    ) -> Sample:
        axes = reduced_axes(array, axis)
        target = array.dtype
        if dtype is not None or target.kind not in "fc":
            target = dtypes.chosen(dtype, np.float64, context_of(array))
        if where is True:
            return cls(array, axes, target, keepdims, where, reduced_count(array, axes))
        mask = as_mask(where, array)
        return cls(array, axes, target, keepdims, mask, sum(mask, axes, keepdims=keepdims))

    def mean_of(self, values: Array) -> Array:
        return self._total_over(values, value_dtype(self.dtype), self.size)

    def freedom(self, ddof: float, correction: float | None) -> Any:
        if correction is not None:
            if ddof != 0:
                raise ValueError("ddof and correction can't be provided simultaneously.")
            ddof = correction
        if self.where is not True:
            return maximum(self.size - ddof, 0)
        if self.size <= ddof:
            warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=3)
        return float(builtins.max(self.size - ddof, 0))

    def variance(self, freedom: Any, centre: Any) -> Array:
        """In working precision, around `centre` or, without one, around the mean."""
        array, working = self.array, value_dtype(self.dtype)
        if centre is None:
            kept = [1 if d in self.axes else size for d, size in enumerate(array.shape)]
            centre = self.mean_of(array)
            if not self.keepdims:
                centre = reshape(centre, tuple(kept))
        else:
            centre = as_arrays(array, centre)[1]
        if array.dtype.kind == "c":
            squares = add(square(array.real - centre.real), square(array.imag - centre.imag))
            working = _real_dtype(working)
        else:
            squares = square(subtract(array, centre))
        return self._total_over(squares, working, freedom)

    def deviation(self, variance: Array, asked: DTypeLike | None) -> Array:
        """The standard deviation. NumPy truncates one to an integer dtype, but not an array."""
        if variance.ndim and self.dtype.kind not in "fc":
            raise TypeError(f"A standard deviation needs a floating dtype, not {self.dtype}.")
        return self.as_spread(sqrt(variance), asked)

    def as_spread(self, result: Array, asked: DTypeLike | None) -> Array:
        """A variance or a standard deviation in its final dtype."""
        return as_dtype(result, _real_dtype(self.dtype) if asked is None else self.dtype)

    def _total_over(self, values: Array, dtype: DType, count: Any) -> Array:
        total = reduce_by(add, values, self.axes, dtype, self.keepdims, None, self.where)
        if isinstance(count, Array) and dtype.kind in "fc":
            count = count.astype(_real_dtype(dtype))
        return divide(total, count)


def _real_dtype(dtype: DType) -> DType:
    return np.finfo(dtype).dtype if dtype.kind == "c" else dtype


def _find(beats: str, name: str, array: Array, axis: int | None, out: Out, keepdims: bool) -> Array:
    check_holds_no_more(out, np.dtype(np.int64), name)
    one_axis = None if axis is None else normalize_axis_index(axis, array.ndim or 1)
    axes = reduced_axes(array, one_axis)
    if array.size:
        found = reduce(array, axes, beats, array.dtype, keepdims=keepdims, finds_index=True)
        note_range(found, 0, reduced_count(array, axes) - 1)
        return deliver(in_order(found), out)
    if not reduced_count(array, axes):
        raise ValueError(f"attempt to get {name} of an empty sequence")
    return deliver(without_elements(array, axes, np.int64(0), keepdims), out)
