"""Launches a reduction, fused with its operand and, where possible, with a pending store."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING

from .._kernels import reduction as kernels
from .._kernels.reduction import Box, Reduction
from .._kernels.types import DType
from . import layout as layouts
from .array import SCALAR, WRITABLE, Array
from .evaluation import start_buffer
from .layout import Layout
from .lookup import INDEX_DTYPE
from .node import Node, cast, join, position
from .operations import holding, read
from .readers import possible_readers
from .storage import Block

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context


def reduce(
    array: Array,
    axes: tuple[int, ...],
    function: str,
    dtype: DType,
    *,
    keepdims: bool,
    finds_index: bool = False,
) -> Array:
    """Reduce a non-empty array, cast to `dtype`, over the sorted `axes`; see `Reduction`."""
    context, layout = array._storage.block.context, array._layout
    reduction, result, counter = _describe(layout, axes, function, dtype, keepdims, finds_index)
    with context.lock:
        node = cast(read(array, layout), dtype)
        if counter is not None:
            node = join([node, position(counter)])
        companion = _companion(context, layout, node) if result.size == 1 else None
        if companion is None:
            buffer = _launch(context, reduction, node)
        else:
            buffer = _launch_together(reduction, *companion)
    return holding(context, buffer, result, WRITABLE if result.shape else SCALAR)


def reduced_layout(layout: Layout, axes: tuple[int, ...], dtype: DType, keepdims: bool) -> Layout:
    """The dense layout of a reduction's result, in the memory order of its operand."""
    shape = tuple(1 if d in axes else size for d, size in enumerate(layout.shape))
    result = layouts.dense(shape, dtype, layout.order)
    kept = (d for d in range(len(shape)) if keepdims or d not in axes)
    return layouts.select_axes(result, kept)


@functools.lru_cache(maxsize=1024)
def _describe(
    layout: Layout,
    axes: tuple[int, ...],
    function: str,
    dtype: DType,
    keepdims: bool,
    finds_index: bool,
) -> tuple[Reduction, Layout, Layout | None]:
    """The request, the result's layout, and the layout that counts along the reduced axes.

    The order of the sum follows the operand's own layout, never those of the inputs that are
    fused into it, so that the result does not depend on where fusion cut.
    """
    shape = layout.shape
    order = [d for d in layout.order if shape[d] > 1]
    reduced = [d for d in order if d in axes]
    inner = order[order.index(reduced[-1]) + 1 :] if reduced else []
    outer = [d for d in order if d not in reduced and d not in inner]
    size = Box(*(math.prod(shape[d] for d in group) for group in (outer, reduced, inner)))

    counter = None
    if finds_index:
        counted = tuple(size if d in axes else 1 for d, size in enumerate(shape))
        counter = layouts.broadcast(layouts.dense(counted, INDEX_DTYPE), shape)
    result = reduced_layout(layout, axes, INDEX_DTYPE if finds_index else dtype, keepdims)
    return Reduction(function, finds_index, size, (*outer, *reduced, *inner)), result, counter


def _companion(context: Context, layout: Layout, node: Node) -> tuple[Block, Node] | None:
    """A pending write that can share this kernel's loads, and the joint node.

    That is safe because it goes to a new buffer, which nothing reads yet.
    """
    for block in possible_readers(context, node.sources):
        recipe = block.recipe
        if not block.is_renamed or recipe is None or block.is_too_large:
            continue
        written, stored, _ = recipe
        if stored.shape != layout.shape or stored.order != layout.order:
            continue
        if any(written.sources[number] in node.sources for number, _ in written.form.loads):
            joint = join([written, node])
            if joint.form.fits:
                return block, joint
    return None


def _launch_together(reduction: Reduction, written: Block, joint: Node) -> Buffer:
    assert written.recipe is not None
    context, stored = written.context, written.recipe[1]
    buffer, finish = start_buffer(written)
    result = _launch(context, reduction, joint, stored, buffer)
    if finish is not None:
        finish()
    written.fulfil(buffer)
    return result


def _launch(
    context: Context, reduction: Reduction, node: Node, stored: Layout | None = None, *to: Buffer
) -> Buffer:
    form = node.form
    arguments = [*to, *node.arguments()]
    result = kernels.run(context, reduction, form.formula, arguments, form.views, stored)
    node.count_run()
    return result
