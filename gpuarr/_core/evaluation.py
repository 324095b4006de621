"""Turns recipes into data."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from .._kernels import copy_outside, elementwise
from .._runtime import settings
from .layout import Layout, dense
from .node import Node, Sources, load
from .readers import LARGE_INPUT, inputs_of, possible_small_readers
from .storage import Block, Recipe, pending_blocks, reads_exposed

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context

is_eager = settings.is_on("GPUARR_EAGER")

MAX_PENDING = 256
_MUCH_SMALLER = 8
_LARGE = LARGE_INPUT * _MUCH_SMALLER // 2


def defer(context: Context, nbytes: int, recipe: Recipe) -> Block:
    """A Block that will be computed when it is needed."""
    block = Block(context, nbytes, recipe)
    if is_eager or (context.exposed and reads_exposed(recipe[0])):
        evaluate(block)
    elif len(context.pending) > MAX_PENDING:
        _evaluate_each(pending_blocks(context)[: MAX_PENDING // 2])
    return block


def evaluate(block: Block) -> None:
    """Launch the Block's recipe, if it has one. A failure leaves the recipe in place."""
    context = block.context
    with context.lock:
        if block.recipe is None:
            return
        node, layout, _ = block.recipe
        buffer, finish = start_buffer(block)
        store(context, node, buffer, layout)
        if finish is not None:
            finish()
        block.fulfil(buffer)


def evaluate_readers_of(context: Context, sources: Sources) -> None:
    """Run the recipes that have one of `sources`."""
    wanted = set(sources)
    _evaluate_each(
        [
            block
            for block in pending_blocks(context)
            if block.recipe is not None and not wanted.isdisjoint(block.recipe[0].sources)
        ]
    )


def _evaluate_each(blocks: list[Block]) -> None:
    """Nobody has asked for these yet, so one that can never be stored is no reason to fail."""
    for block in blocks:
        if not block.is_too_large:
            evaluate(block)


def start_buffer(block: Block) -> tuple[Buffer, Callable[[], None] | None]:
    """A buffer for a pending Block, and what is left to do once the recipe's node is stored.

    A thin border around a replaced region is copied last, so that the large kernel starts early.
    """
    assert block.recipe is not None
    context, (_, region, base) = block.context, block.recipe
    buffer = allocate(context, block.nbytes)
    if base is None:
        return buffer, None
    itemsize = region.dtype.itemsize
    length, left_over = divmod(block.nbytes, itemsize)
    if left_over:  # The region is a view with a wider dtype than the rest has.
        length, itemsize = block.nbytes, 1
    elif border := copy_outside.plan(context, region, length, itemsize):
        return buffer, functools.partial(border.run, buffer, base.argument())
    everything = dense((length,), np.dtype(f"u{itemsize}" if itemsize < 16 else "c16"))
    store(context, load(base, everything), buffer, everything)
    return buffer, None


def store(context: Context, node: Node, buffer: Buffer, layout: Layout) -> None:
    """Launch the kernel that computes `node` into `layout` of `buffer`."""
    if layout.size:
        form = node.form
        kernel, items, group, work = elementwise.plan(context, form.formula, layout, form.views)
        kernel.launch(items, group, (work, buffer, *node.arguments()))
        node.count_run()


def materialise(context: Context, node: Node, layout: Layout) -> Block:
    """Compute `node` now, into a new Block that the dense `layout` covers."""
    block = new_block(context, layout.nbytes)
    store(context, node, block.buffer, layout)
    return block


def new_block(context: Context, nbytes: int) -> Block:
    """Device memory with unspecified content."""
    block = Block(context, nbytes)
    block.buffer = allocate(context, nbytes)
    return block


def allocate(context: Context, nbytes: int) -> Buffer:
    if nbytes >= _LARGE:
        _release_large_inputs(nbytes // _MUCH_SMALLER, context)
    return context.allocate(nbytes)


def _release_large_inputs(small: int, context: Context) -> None:
    """Run the small recipes that keep a large Block alive.

    Otherwise `history.append(u[0, 0])` in a time loop would keep every step's whole grid.
    """
    with context.lock:
        for block in possible_small_readers(context):
            if block.nbytes <= small and any(each.nbytes > small * 2 for each in inputs_of(block)):
                evaluate(block)
