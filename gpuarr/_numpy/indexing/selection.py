"""Choosing elements by a condition."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, overload

import numpy as np

from ..._core import dtypes, facts
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.layout import dense
from ..._core.lookup import INDEX_DTYPE
from ..._core.masks import positions
from ..._core.operations import (
    Operation,
    apply,
    as_array,
    as_operands,
    common_context,
    uninitialised,
)
from ..._kernels.types import DType
from ..data_types.casting import result_type
from ..manipulation.orders import in_order


def _where_dtypes(condition: Any, *choices: Any) -> tuple[DType, ...]:
    # A Python number is weak whatever its value, so any value stands for its type.
    common = np.result_type(*(each() if isinstance(each, type) else each for each in choices))
    return np.dtype(bool), common, common, common


WHERE = Operation("where", _where_dtypes)


@overload
def where(condition: Any, /) -> tuple[Array, ...]: ...
@overload
def where(condition: Any, x1: Any, x2: Any, /) -> Array: ...
def where(condition: Any, x1: Any = None, x2: Any = None, /) -> Array | tuple[Array, ...]:
    """`x1` where `condition` holds, and `x2` elsewhere. Without them, `nonzero(condition)`."""
    if x1 is not None and x2 is not None:
        return apply(WHERE, condition, x1, x2)
    if x1 is not None or x2 is not None:
        raise ValueError("either both or neither of x1 and x2 should be given")
    return nonzero(condition)


def select(condlist: Sequence[Any], choicelist: Sequence[Any], default: Any = 0) -> Array:
    """For each element, the choice of the first condition that holds, or else `default`."""
    if not len(condlist) or len(condlist) != len(choicelist):
        raise ValueError("select needs one or more conditions, and one choice for each")
    last, *operands = as_operands([default, *choicelist, *condlist])
    choices, conditions = operands[: len(condlist)], operands[len(condlist) :]
    for number, condition in enumerate(conditions):
        if result_type(condition) != np.bool:
            raise TypeError(f"condition {number} of select must be boolean. Compare it with 0.")
    # The dtype is fixed first. `where` of two Python numbers would widen it to 64 bits.
    dtype = dtypes.chosen(None, result_type(last, *choices), common_context([last, *operands]))
    result: Any = last.astype(dtype, copy=False) if isinstance(last, Array) else dtype.type(last)
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        result = where(condition, choice, result)
    return in_order(as_array(result))


def nonzero(a: Any) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that are not zero. Waits for the device."""
    array = as_array(a)
    if not array.ndim:
        raise ValueError("Calling nonzero on 0d arrays is not allowed. Use x[None].nonzero().")
    rest, indices = flatnonzero(array), []
    for size in array.shape[:0:-1]:
        indices.append(rest % size)
        rest = rest // size
    for along, size in zip([*indices, rest], array.shape[::-1], strict=True):
        facts.note_range(along, 0, max(size - 1, 0))
    return rest, *indices[::-1]


def flatnonzero(a: Any) -> Array:
    """The indices, in the flattened array, of the elements that are not zero."""
    return positions(as_array(a).astype(bool, copy=False))


def argwhere(a: Any) -> Array:
    """The indices of the elements that are not zero, one row for each element."""
    array = as_array(a)
    columns = nonzero(array if array.ndim else array[None])
    layout = dense((columns[0].size, array.ndim), INDEX_DTYPE, (1, 0))
    result = uninitialised(context_of(array), layout)
    for axis in range(array.ndim):
        result[:, axis] = columns[axis]
    return result


def count_nonzero(
    a: Any, axis: int | tuple[int, ...] | None = None, *, keepdims: bool = False
) -> Array:
    """How many elements are not zero."""
    return as_array(a).astype(bool, copy=False).sum(axis, keepdims=keepdims)
