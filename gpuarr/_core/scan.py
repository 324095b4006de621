"""Launches a scan or a compaction, fused with its operands."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .._kernels import indexing as indexing_kernels
from .._kernels import scan as kernels
from .._kernels.fused import Walk
from .._kernels.reduction import Box
from .._kernels.types import DType
from .array import Array
from .flatten import flatten
from .layout import c_order, dense
from .lookup import INDEX_DTYPE, fuse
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


def compact(values: Array, mask: Array) -> Array:
    """A vector of the values where a boolean `mask` of their shape holds, in C order.

    This waits for the device, to learn the length.
    """
    context = values._storage.block.context
    if not mask.size:
        return uninitialised(context, dense((0,), values.dtype))
    with context.lock:
        passes = indexing_kernels.Compaction(walk_of(fuse(lambda *both: both, values, mask), mask))
        counts = uninitialised(context, dense((passes.parts,), INDEX_DTYPE))
        passes.count(counts._storage.block.buffer)
        if passes.parts > 1:
            counts = scan(counts, 0, "add", INDEX_DTYPE)
        ends = counts._storage.block.buffer
        length = np.empty(1, INDEX_DTYPE)
        context.download(length, ends, (passes.parts - 1) * INDEX_DTYPE.itemsize)
        result = uninitialised(context, dense((int(length[0]),), values.dtype))
        if result.size:
            passes.pack(ends, result._storage.block.buffer)
    return result


def walk_of(roots: Sequence[Node], like: Array) -> Walk:
    """Nodes with the shape of `like`, as the indexing kernels take them."""
    return Walk(like._storage.block.context, flatten(list(roots)), like.shape, c_order(like.ndim))
