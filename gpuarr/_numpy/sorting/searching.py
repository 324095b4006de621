"""Finding the place of values among sorted ones, and interpolating there."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.array import Array
from ..._core.lookup import INDEX_DTYPE, search
from ..._core.operations import as_array, as_arrays, common_context
from ..._kernels.types import DType
from ..creation.arrays import asarray, empty, zeros_like
from ..indexing.advanced import as_index_array
from ..indexing.index_arrays import Index, Picked
from ..indexing.selection import where
from ..manipulation.joining import concat
from ..math.elementwise import isnan
from .sort import argsort


def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Array:
    """Where to insert each of `v` to keep the vector `a` sorted, with NaN last.

    `sorter` holds the indices that sort `a`, if it is not sorted already.
    """
    name = side.strip().lower()
    if name not in ("left", "right"):
        raise ValueError(f"search side must be 'left' or 'right', not {side!r}")
    if type(v) in (int, float, complex):
        a = as_array(a)
        v = _as_weak_scalar(v, a)
    ordered, values = as_arrays(a, v)
    if ordered.ndim != 1:
        raise ValueError(f"the array to search must have 1 dimension, not {ordered.ndim}")
    if sorter is not None:
        ordered = _sorted_by(ordered, sorter)
    if not ordered.size:
        return zeros_like(values, INDEX_DTYPE)
    common = np.result_type(ordered.dtype, values.dtype)
    if common.kind == "f" and {ordered.dtype.kind, values.dtype.kind} == {"i", "u"}:
        return _search_across_signs(ordered, values, name)
    common = dtypes.chosen(None, common, common_context([ordered]))
    return search(
        ordered.astype(common, copy=False).ravel(), values.astype(common, copy=False), name
    )


def digitize(x: Any, bins: Any, right: bool = False) -> Array:
    """The number of the bin that each value is in. `bins` must rise or fall monotonically."""
    values, edges = as_arrays(x, bins)
    if "c" in (values.dtype.kind, edges.dtype.kind):
        raise TypeError("digitize takes no complex numbers")
    if edges.ndim != 1:
        raise ValueError(f"bins must have 1 dimension, not {edges.ndim}")
    side = "left" if right else "right"
    if _direction(edges) > 0:
        return searchsorted(edges, values, side)
    return len(edges) - searchsorted(edges[::-1], values, side)


def interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: float | None = None
) -> Array:
    """Linear interpolation at `x` between the points (`xp`, `fp`), of which `xp` rises."""
    x, xp, fp = as_arrays(x, xp, fp)
    if xp.ndim != 1 or xp.shape != fp.shape:
        raise ValueError(f"xp and fp must be vectors of one length, not {xp.shape} and {fp.shape}")
    if not xp.size:
        raise ValueError("array of sample points is empty")
    if "c" in (x.dtype.kind, xp.dtype.kind):
        raise TypeError("x and xp must be real")
    real = dtypes.chosen(None, np.float64, common_context([x]))
    target = np.result_type(real, np.complex64) if fp.dtype.kind == "c" else real
    x, xp, fp = x.astype(real, copy=False), xp.astype(real), fp.astype(target)
    if period is not None:
        x, xp, fp = _in_one_period(x, xp, fp, abs(period))
        left = right = None
    ends = [
        fp[end] if given is None else asarray(given, target, device=x.device)
        for given, end in ((left, 0), (right, -1))
    ]
    inside = fp[0] if len(xp) == 1 else _between(x, xp, fp, target)
    return where(x < xp[0], ends[0], where(x > xp[-1], ends[1], inside))


def _direction(edges: Array) -> int:
    """1 if the edges rise, or -1 if they fall.

    As in NumPy, the first step between unequal edges decides, and one to or from NaN falls.
    """
    if len(edges) < 2:
        return 1
    earlier, later = edges[:-1], edges[1:]
    first_step = Picked(earlier <= later, [Index((earlier != later).argmax(), 0)], 0).read()
    is_mixed = where(first_step, earlier > later, earlier < later).any()
    direction = int(where(is_mixed, 0, where(first_step, 1, -1)))
    if not direction:
        raise ValueError("bins must be monotonically increasing or decreasing")
    return direction


def _search_across_signs(ordered: Array, values: Array, side: str) -> Array:
    """Between uint64 and signed integers, which their common dtype, a float, would round."""
    if ordered.dtype.kind == "u":
        return where(values < 0, 0, searchsorted(ordered, values.astype(np.uint64), side))
    signed = values.astype(np.int64)
    return where(signed < 0, len(ordered), searchsorted(ordered, signed, side))


def _between(x: Array, xp: Array, fp: Array, dtype: DType) -> Array:
    if dtype.kind == "c":
        result = empty(x.shape, dtype, device=x.device)
        result.real, result.imag = (_between(x, xp, f, xp.dtype) for f in (fp.real, fp.imag))
        return result
    interval = Index(searchsorted(xp[1:-1], x, "right"), 0)
    x0, x1, f0, f1 = (Picked(p, [interval], 0).read() for p in (xp[:-1], xp[1:], fp[:-1], fp[1:]))
    slope = (f1 - f0) / (x1 - x0)
    # Next to an infinite value the line is NaN from one end, so NumPy tries it from the other.
    forwards, backwards = slope * (x - x0) + f0, slope * (x - x1) + f1
    line = where(isnan(forwards), where(isnan(backwards) & (f0 == f1), f0, backwards), forwards)
    return where(x == x1, f1, where(x == x0, f0, where(isnan(x), x, line)))


def _in_one_period(x: Array, xp: Array, fp: Array, period: float) -> tuple[Array, Array, Array]:
    if not period:
        raise ValueError("period must be a non-zero value")
    order = argsort(xp := xp % period)
    xp, fp = xp[order], fp[order]
    return (
        x % period,
        concat([xp[-1:] - period, xp, xp[:1] + period]),
        concat([fp[-1:], fp, fp[:1]]),
    )


def _as_weak_scalar(number: complex, beside: Array) -> Any:
    """A Python number takes the array's dtype, as in arithmetic, if it is within range."""
    dtype = dtypes.chosen(None, np.result_type(beside.dtype, number), common_context([beside]))
    with contextlib.suppress(OverflowError, FloatingPointError), np.errstate(over="raise"):
        return np.asarray(number, dtype)
    return number


def _sorted_by(array: Array, sorter: Any) -> Array:
    order = as_index_array(array, sorter, "iu", TypeError)
    if order.shape != array.shape:
        raise ValueError(f"sorter must have the array's shape, {array.shape}, not {order.shape}")
    if ((order < 0) | (order >= array.size)).any():
        raise ValueError("Sorter index out of range.")
    return Picked(array, [Index(order, 0)], 0).read()
