"""Reduction by a ufunc, with `initial=` and `where=`. Every statistic is built on it."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of, layout_of, with_access
from ..._core.array import SCALAR, WRITABLE, Array
from ..._core.host import as_numpy
from ..._core.layout import broadcast, c_order
from ..._core.node import constant
from ..._core.operations import as_arrays, deferred
from ..._core.reduce import reduce, reduced_layout
from ..._core.scan import scan
from ..._kernels.reduction import identity
from ..._kernels.types import DType, value_dtype
from ..indexing import selection
from ..manipulation.joining import concat
from ..manipulation.shapes import along, broadcast_to, checked_axes
from .product import product_in_order
from .protocol import Elementwise

if TYPE_CHECKING:
    from ..._runtime.context import Context

Axis: TypeAlias = int | tuple[int, ...] | None
Axes: TypeAlias = tuple[int, ...]

_SELECTING = ("maximum", "minimum", "fmax", "fmin")
"""These have no identity, but the order of their operands does not matter either."""
_MOST_FUSED_STEPS = 8
"""A fold of up to this many elements is one expression. A longer one loops in a kernel."""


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
    if initial is None and where is True and array.size:
        plain = _plain_dtype(ufunc, array.dtype, context)
        # The usual call, which a loop may make at every turn.
        if plain is not None and (dtype is None or dtype is plain is array.dtype):
            return reduce(array, axes, ufunc.__name__, plain, keepdims)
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
        result = _fold_as_tree(ufunc, array, axes, working, keepdims, initial, where)
    return result.astype(target, copy=False)


@functools.lru_cache(maxsize=1024)
def _plain_dtype(ufunc: Elementwise, given: DType, context: Context) -> DType | None:
    """The dtype of a reduction without options, if that is one tree with no cast after it."""
    target = dtypes.chosen(None, ufunc._reduced_dtype(given, None), context)
    if ufunc.identity is None:
        return target if ufunc.__name__ in _SELECTING else None
    is_float_product = ufunc.__name__ == "multiply" and target.kind in "fc"
    return None if is_float_product or value_dtype(target) != target else target


def reduced_axes(array: Array, axis: Axis) -> Axes:
    if axis is None or (not array.ndim and axis in (0, -1)):
        return c_order(array.ndim)
    if type(axis) is int:
        return (normalize_axis_index(axis, array.ndim),)
    return tuple(sorted(checked_axes(axis, array.ndim)))


def reduced_count(array: Array, axes: Axes) -> int:
    return math.prod(map(array.shape.__getitem__, axes))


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
    ufunc: Elementwise,
    array: Array,
    axes: Axes,
    dtype: DType,
    keepdims: bool,
    initial: Any,
    where: Any,
) -> Array:
    name = ufunc.__name__
    if where is not True:
        array = selection.where(
            as_mask(where, array), array.astype(dtype, copy=False), identity(name, dtype)
        )
    if not array.size:
        result = without_elements(array, axes, identity(name, dtype), keepdims)
    elif name == "multiply" and dtype.kind in "fc":
        return product_in_order(array, axes, dtype, keepdims, initial)
    else:
        result = reduce(array, axes, name, dtype, keepdims=keepdims)
    return result if initial is None else ufunc(initial, result)


def _fold_in_order(
    ufunc: Elementwise, array: Array, axes: Axes, keepdims: bool, initial: Any, where: Any
) -> Array:
    """Strictly from the first element to the last, as `subtract` needs."""
    if len(axes) > 1:
        raise ValueError(
            f"reduction operation '{ufunc.__name__}' is not reorderable, "
            "so at most one axis may be specified"
        )
    result = without_elements(array, axes, array.dtype.type(0), keepdims)
    if where is True and array.size and reduced_count(array, axes) > _MOST_FUSED_STEPS:
        result[...] = _last_of_scan(ufunc, array, axes[0], initial).reshape(result.shape)
        return result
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


def _last_of_scan(ufunc: Elementwise, array: Array, axis: int, initial: Any) -> Array:
    if initial is not None:
        layer = along(array, axis, slice(1)).shape
        array = concat([broadcast_to(as_arrays(array, initial)[1], layer), array], axis)
    if ufunc._rewrite is not None:  # It raises as NumPy does, for a negative integer exponent.
        ufunc._rewrite(ufunc._operation, [along(array, axis, slice(1, None))] * 2)
    running = scan(array, axis, ufunc.__name__, value_dtype(array.dtype), in_sequence=True)
    return along(running, axis, slice(-1, None)).copy()
