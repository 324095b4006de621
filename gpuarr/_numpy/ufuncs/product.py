"""`multiply.reduce` of floats, in which the order of the factors decides what overflows."""

from __future__ import annotations

import math
from typing import Any

from ..._core.access import context_of, layout_of
from ..._core.array import SCALAR, WRITABLE, Array
from ..._core.assignment import converted
from ..._core.operations import as_arrays, holding
from ..._core.reduce import reduced_layout
from ..._core.write import resident
from ..._kernels import ordered_product
from ..._kernels.types import DType


def product_in_order(
    array: Array, axes: tuple[int, ...], dtype: DType, keepdims: bool, initial: Any
) -> Array:
    """The product of a non-empty array in `dtype`. As in NumPy, factors come in memory order."""
    context, layout = context_of(array), layout_of(array)
    reduced = [d for d in layout.order if d in axes]
    last = layout.order.index(reduced[-1]) if reduced else -1
    inner = layout.order[last + 1 :]
    outer = [d for d in layout.order if d not in axes and d not in inner]
    order = (*outer, *reduced, *inner)
    if array.dtype != dtype or not layout.is_dense(order):
        array = converted(array, dtype, order)
    before, length, after = (
        math.prod(array.shape[d] for d in each) for each in (outer, reduced, inner)
    )
    start = None if initial is None else as_arrays(array, initial)[1].astype(dtype)
    with context.lock:
        first = None if start is None else resident(start)
        buffer = ordered_product.run(
            context, dtype, (before, length, after), resident(array), layout_of(array).offset, first
        )
    result = reduced_layout(layout, axes, dtype, keepdims)
    return holding(context, buffer, result, WRITABLE if result.shape else SCALAR)
