"""Launches a scan, fused with its operand."""

from __future__ import annotations

import math
from collections.abc import Sequence

from .._kernels import scan as kernels
from .._kernels.fused import Walk
from .._kernels.reduction import Box
from .._kernels.types import DType
from .array import Array
from .flatten import flatten
from .layout import c_order, dense
from .lookup import fuse
from .node import Node, cast
from .operations import holding, uninitialised


def scan(
    array: Array, axis: int, function: str, dtype: DType, gap: int = 0, in_sequence: bool = False
) -> Array:
    """The inclusive scan of an array that is cast to `dtype`, which is not float16; see `Scan`."""
    context, shape, order = array._storage.block.context, array.shape, array._layout.order
    layout = dense((*shape[:axis], shape[axis] + gap, *shape[axis + 1 :]), dtype, order)
    if not array.size:
        return uninitialised(context, layout)
    sizes, place = [shape[d] for d in order], order.index(axis)
    size = Box(math.prod(sizes[:place]), shape[axis], math.prod(sizes[place + 1 :]))
    request = kernels.Scan(function, size, gap, in_sequence)
    with context.lock:
        node = fuse(lambda value: cast(value, dtype), array)
        buffer = kernels.run(request, Walk(context, flatten([node]), shape, order))
    return holding(context, buffer, layout)


def walk_of(roots: Sequence[Node], like: Array) -> Walk:
    """Nodes with the shape of `like`, as the indexing kernels take them."""
    return Walk(like._storage.block.context, flatten(list(roots)), like.shape, c_order(like.ndim))
