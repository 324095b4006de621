"""Reduction by a ufunc, with `initial=` and `where=`. Every statistic is built on it."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of, layout_of, with_access
from ..._core.array import SCALAR, WRITABLE, Array
from ..._core.host import as_numpy
from ..._core.layout import broadcast
from ..._core.node import constant
from ..._core.operations import as_arrays, deferred
from ..._core.reduce import reduce, reduced_layout
from ..._kernels.reduction import identity
from ..._kernels.types import DType, value_dtype
from ..indexing import selection
from .protocol import Elementwise

Axis: TypeAlias = int | tuple[int, ...] | None
Axes: TypeAlias = tuple[int, ...]

_SELECTING = ("maximum", "minimum", "fmax", "fmin")
"""These have no identity, but the order of their operands does not matter either."""


def reduce_by(
    ufunc: Elementwise,
    array: Array,
    axis: Axis,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Array:
    """`ufunc.reduce`, in the dtype that NumPy picks."""
    axes = reduced_axes(array, axis)
    context = context_of(array)
    asked = None if dtype is None else dtypes.requested(dtype, context)
    target = dtypes.chosen(None, ufunc._reduced_dtype(array.dtype, asked), context)
    if asked is not None:
        array = array.astype(target, copy=False)
    if initial is not None:
        initial = _single(initial, target)
    if ufunc.identity is None and initial is None:
        _check_has_operands(ufunc, array, axes, where)

    if ufunc.identity is None and ufunc.__name__ not in _SELECTING:
        result = _fold_in_order(
            ufunc, array.astype(target, copy=False), axes, keepdims, initial, where
        )
    else:
        working = target if ufunc.identity is None else value_dtype(target)
        result = _fold_as_tree(ufunc, array, axes, working, keepdims, where)
        if initial is not None:
            result = ufunc(initial, result)
    return result.astype(target, copy=False)


def reduced_axes(array: Array, axis: Axis) -> Axes:
    if axis is None or (not array.ndim and axis in (0, -1)):
        return tuple(range(array.ndim))
    return tuple(sorted(normalize_axis_tuple(axis, array.ndim)))


def reduced_count(array: Array, axes: Axes) -> int:
    return math.prod(array.shape[d] for d in axes)


def as_mask(where: Any, array: Array) -> Array:
    """A reduction's `where=` argument, at the shape of its operand."""
    _, mask = as_arrays(array, where)
    if mask.dtype != bool:
        raise TypeError(f"where= must be boolean, not {mask.dtype}")
    return with_access(mask, WRITABLE, broadcast(layout_of(mask), array.shape))


def without_elements(array: Array, axes: Axes, value: np.generic, keepdims: bool) -> Array:
    """The reduction of an empty array, filled with `value`."""
    layout = reduced_layout(layout_of(array), axes, value.dtype, keepdims)
    context = context_of(array)
    return deferred(context, constant(value), layout, WRITABLE if layout.shape else SCALAR)


def _single(initial: Any, dtype: DType) -> Any:
    value = initial.astype(dtype) if isinstance(initial, Array) else as_numpy(initial, dtype)[()]
    if value.ndim:
        raise ValueError(f"initial= must be a single value, not an array of shape {value.shape}")
    return value


def _check_has_operands(ufunc: Elementwise, array: Array, axes: Axes, where: Any) -> None:
    name = ufunc.__name__
    if where is not True:
        raise ValueError(
            f"reduction operation '{name}' does not have an identity, "
            "so to use a where mask one has to specify 'initial'"
        )
    if not reduced_count(array, axes):
        raise ValueError(f"zero-size array to reduction operation {name} which has no identity")


def _fold_as_tree(
    ufunc: Elementwise, array: Array, axes: Axes, dtype: DType, keepdims: bool, where: Any
) -> Array:
    name = ufunc.__name__
    if where is not True:
        array = selection.where(
            as_mask(where, array), array.astype(dtype, copy=False), identity(name, dtype)
        )
    if not array.size:
        return without_elements(array, axes, identity(name, dtype), keepdims)
    return reduce(array, axes, name, dtype, keepdims=keepdims)


def _fold_in_order(
    ufunc: Elementwise, array: Array, axes: Axes, keepdims: bool, initial: Any, where: Any
) -> Array:
    """One elementwise operation for each step along the axis, as `subtract` needs."""
    if len(axes) > 1:
        raise ValueError(
            f"reduction operation '{ufunc.__name__}' is not reorderable, "
            "so at most one axis may be specified"
        )
    result = without_elements(array, axes, array.dtype.type(0), keepdims)
    mask = None if where is True else as_mask(where, array)
    total = initial
    for step in range(reduced_count(array, axes)):
        key = tuple(step if d in axes else slice(None) for d in range(array.ndim))
        merged = array[key] if total is None else ufunc(total, array[key])
        total = merged if mask is None else selection.where(mask[key], merged, total)
    if keepdims and isinstance(total, Array) and total.ndim:
        total = total.reshape(result.shape)
    result[...] = total
    return result
