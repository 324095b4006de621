"""Finite differences and the trapezoidal rule."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from ..creation.arrays import empty_like
from ..data_types.casting import result_type
from ..indexing.selection import where
from ..manipulation.joining import concat
from ..manipulation.shapes import Axes, along, broadcast_to, moveaxis
from .elementwise import not_equal, subtract

_LATER, _EARLIER = slice(1, None), slice(-1)


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Array:
    """The `n`-th differences of neighbours along an axis."""
    array = as_array(a)
    if (n := operator.index(n)) < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    if not array.ndim:
        raise ValueError("diff requires input that is at least one dimensional")
    axis = normalize_axis_index(axis, array.ndim)
    if prepend is not None or append is not None:
        parts = as_arrays(*(each for each in (prepend, array, append) if each is not None))
        layer = (*array.shape[:axis], 1, *array.shape[axis + 1 :])
        array = concat([each if each.ndim else broadcast_to(each, layer) for each in parts], axis)
    difference = not_equal if array.dtype == bool else subtract
    for _ in range(n):
        array = difference(along(array, axis, _LATER), along(array, axis, _EARLIER))
    return array


def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Array:
    """The differences of neighbours in the flattened array, between `to_begin` and `to_end`."""
    flat = as_array(ary).reshape(-1)
    differences = subtract(flat[1:], flat[:-1])
    if to_begin is None and to_end is None:
        return differences
    parts = [each for each in (to_begin, differences, to_end) if each is not None]
    return concat(parts, None, dtype=flat.dtype)


def unwrap(p: Any, discont: Any = None, axis: int = -1, *, period: Any = 2 * math.pi) -> Array:
    """Add multiples of `period`, so that no step is more than `discont` or half a period."""
    array = as_array(p)
    steps = diff(array, axis=axis)
    axis = normalize_axis_index(axis, array.ndim)
    dtype = dtypes.chosen(None, result_type(steps, period), context_of(array))
    half = period // 2 if dtype.kind in "iu" else period / 2
    low = -half  # As in NumPy, unsigned integers cannot take this, and raise.
    wrapped = (steps - low) % period + low
    if dtype.kind not in "iu" or period % 2 == 0:  # A step of half a period keeps its sign.
        wrapped = where((wrapped == low) & (steps > 0), half, wrapped)
    is_small = abs(steps) < (period / 2 if discont is None else discont)
    result = array.astype(dtype)
    corrections = where(is_small, 0, wrapped - steps).cumsum(axis)
    along(result, axis, _LATER)[...] = along(array, axis, _LATER) + corrections
    return result


def gradient(f: Any, *varargs: Any, axis: Axes | None = None, edge_order: int = 1) -> Any:
    """Central differences inside, and one-sided ones at the ends; a tuple for several axes.

    `varargs` is one spacing for all axes or, for each axis, a spacing or its coordinates.
    """
    if (array := as_array(f)).dtype == bool:
        raise TypeError("gradient cannot subtract booleans. Use f.astype(float).")
    array = _as_inexact(array)
    axes = normalize_axis_tuple(range(array.ndim) if axis is None else axis, array.ndim)
    if not varargs or (len(varargs) == 1 and not np.ndim(varargs[0])):
        varargs = (varargs or (1.0,)) * len(axes)
    if len(varargs) != len(axes):
        raise TypeError(f"gradient needs a spacing for each of {len(axes)} axes, or one for all")
    if edge_order not in (1, 2):
        raise ValueError(f"edge_order must be 1 or 2, not {edge_order}")

    results = []
    for d, spacing in zip(axes, varargs, strict=True):
        if array.shape[d] <= edge_order:
            raise ValueError(
                "Shape of array too small to calculate a numerical gradient, "
                "at least (edge_order + 1) elements are required."
            )
        results.append(empty_like(array))
        _differentiate(moveaxis(results[-1], d, -1), moveaxis(array, d, -1), spacing, edge_order)
    return results[0] if len(results) == 1 else tuple(results)


def trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Array:
    """The integral along an axis, over the coordinates `x` or at the spacing `dx`."""
    values, *given = as_arrays(y) if x is None else as_arrays(y, x)
    d = normalize_axis_index(axis, values.ndim)
    if given and given[0].ndim == 1:
        dx = diff(given[0]).reshape(-1, *[1] * (values.ndim - 1 - d))
    elif given:
        dx = diff(given[0], axis=axis)
    areas: Array = dx * (along(values, d, _LATER) + along(values, d, _EARLIER)) / 2.0
    return areas.sum(axis)


def _as_inexact(array: Array) -> Array:
    if array.dtype.kind in "fc":
        return array
    return array.astype(dtypes.chosen(None, float, context_of(array)))


def _differentiate(out: Array, values: Array, spacing: Any, edge_order: int) -> None:
    """Along the last axis."""
    behind, here, ahead = values[..., :-2], values[..., 1:-1], values[..., 2:]
    if not np.ndim(spacing):
        out[..., 1:-1] = (ahead - behind) / (2.0 * spacing)
        first_steps, last_steps = (spacing, spacing), (-1.0 * spacing, -1.0 * spacing)
    else:
        coordinates = _as_inexact(as_arrays(values, spacing)[1])
        if coordinates.shape != values.shape[-1:]:
            raise ValueError(
                f"the coordinates must have shape {values.shape[-1:]}, not {coordinates.shape}"
            )
        steps = diff(coordinates)
        back, forth = steps[:-1], steps[1:]
        slopes = (here - behind) / back * forth + (ahead - here) / forth * back
        # At even steps a point has no part in its own slope, even if it is NaN or infinite.
        is_even = (steps == steps[:1]).all()
        out[..., 1:-1] = where(is_even, ahead - behind, slopes) / (back + forth)
        first_steps, last_steps = (steps[:1], steps[1:2]), (-steps[-1:], -steps[-2:-1])
    out[..., :1] = _one_sided(values, *first_steps, edge_order)
    out[..., -1:] = _one_sided(values[..., ::-1], *last_steps, edge_order)


def _one_sided(values: Array, step: Any, next_step: Any, order: int) -> Array:
    """The slope at the first point of a line through two points, or a parabola through three."""
    slope: Array = (values[..., 1:2] - values[..., :1]) / step
    if order == 1:
        return slope
    next_slope: Array = (values[..., 2:3] - values[..., 1:2]) / next_step
    bend: Array = (next_slope - slope) * (step / (step + next_step))
    return slope - bend
