"""Finds the live recipes that read a Block, at a cost that does not grow with their number.

Most recipes die young, so recording one notes nothing here. A search first lists those that have
appeared since the last search with the Blocks that they read. Callers hold the device's lock.
"""

from __future__ import annotations

import itertools
import operator
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .storage import Block, alive, pending_blocks

if TYPE_CHECKING:
    from .._runtime.context import Context

_FEW = 8
"""Up to this many recipes, looking at each is faster than listing them."""
_PRUNE_EVERY = 32
LARGE_INPUT = 1 << 18

_is_unlisted = operator.attrgetter("is_unlisted")


def possible_readers(context: Context, sources: Iterable[object]) -> list[Block]:
    """The recipes that read or extend one of the Blocks among `sources`, and perhaps others."""
    if not context.pending:
        return []
    if len(context.pending) <= _FEW:
        return pending_blocks(context)
    _list_new_recipes(context)
    found = []
    for source in sources:
        if isinstance(source, Block) and source.readers:
            found += _pruned(source.readers)
    return found


def possible_small_readers(context: Context) -> list[Block]:
    """The recipes that read a large Block of more than twice their size, and perhaps others."""
    if len(context.pending) <= _FEW:
        return pending_blocks(context)
    _list_new_recipes(context)
    return _pruned(context.small_readers)


def inputs_of(block: Block) -> list[Block]:
    """The Blocks that a recipe keeps alive."""
    if (recipe := block.recipe) is None:
        return []
    node, _, base = recipe
    return [each for each in (*node.sources, base) if isinstance(each, Block)]


def _list_new_recipes(context: Context) -> None:
    new = list(itertools.takewhile(_is_unlisted, alive(reversed(list(context.pending)))))
    for block in reversed(new):  # Oldest first, so that an interrupt leaves no gap.
        inputs = inputs_of(block)
        for source in inputs:
            source.readers = source.readers or []
            _add(source.readers, block)
        if any(source.nbytes > max(LARGE_INPUT, 2 * block.nbytes) for source in inputs):
            _add(context.small_readers, block)
        block.is_unlisted = False


def _add(readers: list[weakref.ref[Block]], block: Block) -> None:
    readers.append(weakref.ref(block))
    if not len(readers) % _PRUNE_EVERY:
        _pruned(readers)


def _pruned(readers: list[weakref.ref[Block]]) -> list[Block]:
    """Drop the recipes that have died or run, and return the others."""
    live = [block for block in alive(readers) if block.recipe is not None]
    readers[:] = map(weakref.ref, live)
    return live
