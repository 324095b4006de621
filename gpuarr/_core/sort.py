"""A stable sort along the last axis."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._kernels import sort as kernels
from . import facts
from .array import Array
from .evaluation import materialise
from .layout import c_order, dense
from .lookup import INDEX_DTYPE
from .operations import holding, read
from .write import resident

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context


def sort_rows(
    array: Array, descending: bool, *, values: bool, indices: bool
) -> tuple[Array, Array]:
    """The sorted values of a real array, and their indices. One that is not asked for is empty."""
    context, shape, dtype = array._storage.block.context, array.shape, array.dtype
    if array.size:
        rows = array.size // shape[-1]
        request = kernels.Request(dtype, rows, shape[-1], bool(descending), values, indices)
        with context.lock:
            buffers = kernels.run(context, request, *_contiguous(context, array))
    else:
        buffers = context.allocate(0), context.allocate(0)
    order = holding(context, buffers[1], dense(shape if indices else (0,), INDEX_DTYPE))
    if order.size:
        facts.note_range(order, 0, shape[-1] - 1)
    return holding(context, buffers[0], dense(shape if values else (0,), dtype)), order


def _contiguous(context: Context, array: Array) -> tuple[Buffer, int]:
    """A buffer that holds the array in C order, and the element at which it starts."""
    layout = array._layout
    if layout.is_dense(c_order(array.ndim)):
        return resident(array), layout.offset
    return materialise(context, read(array, layout), dense(array.shape, array.dtype)).buffer, 0
