"""Launches a reduction, fused with its operand and, where possible, with a pending store."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._kernels import reduction as kernels
from .._kernels import rows
from .._kernels.formula import ROW, function
from .._kernels.fused import Walk
from .._kernels.reduction import Box, Reduction
from .._kernels.types import DType
from . import base, evaluation, flatten, inlining, operations, readers
from . import layout as layouts
from . import node as nodes
from .base import SCALAR, WRITABLE, ArrayBase
from .evaluation import MAX_BUFFERS
from .layout import Layout
from .node import Node
from .storage import Block, Storage

if TYPE_CHECKING:
    from .._runtime.context import Context
    from .array import Array


def reduce(
    array: ArrayBase,
    axes: tuple[int, ...],
    name: str,
    dtype: DType,
    keepdims: bool,
    finds_index: bool = False,
) -> Array:
    """Reduce a non-empty array, cast to `dtype`, over the sorted `axes`; see `Reduction`.

    The order of the sum follows the operand's own layout, never those of the inputs that are
    fused into it, so that the result does not depend on where fusion cut.
    """
    context, layout = array._storage.block.context, array._layout
    how: Reduction = kernels.reduction_by(name, dtype, finds_index, context.cpu_kernels)
    result = reduced_layout(layout, axes, how.dtypes[-1], keepdims)
    size, order = _arrange(layout, axes)
    with context.lock:
        if _is_of_rows(context, layout, axes, size) and not finds_index:
            return _record_rows(array, how, result)
        roots = [nodes.cast(inlining.read(array, layout), dtype)]
        if finds_index:
            counted = tuple([layout.shape[d] if d in axes else 1 for d in range(len(order))])
            roots.append(nodes.position(layouts.dense(counted, how.dtypes[-1], None)))
        written = _companion(context, layout, roots[0]) if result.size == 1 else None
        if written is None:
            buffer = kernels.run(
                how, Walk(context, flatten.flatten(roots), layout.shape, order), size
            )
        else:
            node, stored, _ = written.recipe
            new, finish = evaluation.start_buffer(written)
            walk = Walk(context, flatten.flatten([node, *roots]), layout.shape, order)
            buffer = kernels.run_and_store(how, walk, size, new, stored)
            if finish is not None:
                finish()
            evaluation.fulfil(written, new)
    return operations.holding(context, buffer, result, WRITABLE if result.shape else SCALAR)


def reduced_layout(layout: Layout, axes: tuple[int, ...], dtype: DType, keepdims: bool) -> Layout:
    """The dense layout of a reduction's result, in the memory order of its operand."""
    if len(axes) == len(layout.shape) and not keepdims:
        return nodes.leaves_of(dtype).single
    kept = [d for d in range(len(layout.shape)) if keepdims or d not in axes]
    shape = tuple([1 if d in axes else layout.shape[d] for d in kept])
    order = tuple([kept.index(d) for d in layout.memory_order() if d in kept])
    return layouts.dense(shape, dtype, order)


def _arrange(layout: Layout, axes: tuple[int, ...]) -> tuple[Box, tuple[int, ...]]:
    """The operand as a box, and the order of its axes in that box.

    Kept axes that lie inside all reduced ones in memory stay there; the others go outside.
    """
    if len(axes) == len(layout.shape):
        return Box(1, layout.size, 1), layout.memory_order()
    size = Box(1, 1, 1)
    outer: list[int] = []
    reduced: list[int] = []
    inner: list[int] = []
    for axis in layout.memory_order():
        length = layout.shape[axis]
        if length == 1:
            outer.append(axis)
        elif axis in axes:
            outer.extend(inner)
            inner.clear()
            size.outer *= size.inner
            size.inner = 1
            reduced.append(axis)
            size.reduced *= length
        else:
            inner.append(axis)
            size.inner *= length
    if not reduced:
        size.outer, size.inner = size.inner, 1
    return size, tuple(outer + reduced + inner)


def _is_of_rows(context: Context, layout: Layout, axes: tuple[int, ...], size: Box) -> bool:
    """Whether it reduces many contiguous rows, which a later operation may want to use."""
    is_last_axis = len(axes) == 1 and axes[0] == len(layout.shape) - 1
    if not is_last_axis or size.inner > 1 or size.outer == 1:
        return False
    return rows.suits(context.capabilities, size.reduced, layout.size)


def _record_rows(array: ArrayBase, how: Reduction, result: Layout) -> Array:
    """The recipe always keeps the reduced axis, so that `[:, None]` finds it again."""
    block, layout, dtype = array._storage.block, array._layout, how.dtypes[0]
    operand = nodes.cast(inlining.node_for(block, layout, True), dtype)
    identity = nodes.number(how.identity, nodes.leaves_of(dtype))
    node = nodes.new_node(function(ROW + how.function, dtype), (operand, identity))
    node.row = layout.shape[-1]
    stored = reduced_layout(layout, (len(layout.shape) - 1,), dtype, True)
    totals = evaluation.defer(block.context, stored.nbytes, node, stored, None)
    return base.new_array(Storage(totals), result, WRITABLE)


def _companion(context: Context, layout: Layout, node: Node) -> Block | None:
    """A pending write that can share this kernel's loads.

    That is safe because it goes to a new buffer, which nothing reads yet.
    """
    written: Node
    stored: Layout
    for block in readers.possible_readers(context, node.blocks):
        if not block.is_renamed or block.is_too_large:
            continue
        written, stored, _ = block.recipe
        if written.row or stored.shape != layout.shape or stored.order != layout.order:
            continue
        apart = len(written.blocks) + len(node.blocks)
        if len({*written.blocks, *node.blocks}) <= min(apart - 1, MAX_BUFFERS):
            return block
    return None
