"""Launches a scan or a compaction, fused with its operands."""

from __future__ import annotations

import math

import numpy as np

from .._kernels import indexing as indexing_kernels
from .._kernels import scan as kernels
from .._kernels.reduction import Box
from .._kernels.types import DType
from .array import Array
from .layout import dense
from .lookup import INDEX_DTYPE, fuse
from .node import Node, cast, join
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
    request = kernels.Scan(function, size, order, gap, in_sequence)
    with context.lock:
        node = fuse(lambda value: cast(value, dtype), array)
        form = node.form
        buffer = kernels.run(context, request, form.formula, node.arguments(), form.views)
        node.count_run()
    return holding(context, buffer, layout)


def compact(values: Array, mask: Array) -> Array:
    """A vector of the values where a boolean `mask` of their shape holds, in C order.

    This waits for the device, to learn the length.
    """
    context = values._storage.block.context
    if not mask.size:
        return uninitialised(context, dense((0,), values.dtype))
    with context.lock:
        node = fuse(lambda *both: join(both), values, mask)
        launch, parts = indexing_kernels.plan_compaction(walk_of(node, mask))
        arguments = node.arguments()
        counts = uninitialised(context, dense((parts,), INDEX_DTYPE))
        launch.run(np.int32(True), *[counts._storage.block.buffer] * 2, *arguments)
        ends = (scan(counts, 0, "add", INDEX_DTYPE) if parts > 1 else counts)._storage.block.buffer
        length = np.empty(1, INDEX_DTYPE)
        context.download(length, ends, (parts - 1) * INDEX_DTYPE.itemsize)
        result = uninitialised(context, dense((int(length[0]),), values.dtype))
        if result.size:
            launch.run(np.int32(False), ends, result._storage.block.buffer, *arguments)
        node.count_run()
    return result


def walk_of(node: Node, like: Array) -> indexing_kernels.Walk:
    """A node with the shape of `like`, as the indexing kernels take it."""
    context, form = like._storage.block.context, node.form
    return indexing_kernels.Walk(context, form.formula, form.views, like.ndim, like.size)
