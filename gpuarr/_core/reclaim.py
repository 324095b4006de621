"""Frees device memory that no array needs, when an allocation would otherwise fail."""

from __future__ import annotations

import contextlib
import gc
from typing import TYPE_CHECKING

from .._runtime import budget
from .._runtime.errors import OutOfMemoryError
from .evaluation import evaluate
from .readers import inputs_of, pending_blocks
from .storage import Block

if TYPE_CHECKING:
    from .._runtime.context import Context


def reclaim(context: Context) -> None:
    """Collect garbage, and run the recipes whose results are smaller than what they keep alive.

    This happens inside an allocation, and so in the middle of any evaluation or write. That is
    safe because a live recipe has the same value whenever it runs.
    """
    gc.collect()
    for block in _worth_running(context):
        with contextlib.suppress(OutOfMemoryError):
            evaluate(block)


def _worth_running(context: Context) -> list[Block]:
    """Smallest first, so that each makes room for the next."""
    pinned = _pinned_bytes(context)
    chosen: set[Block] = set()
    for readers in pinned:
        freed = sum(nbytes for others, nbytes in pinned.items() if others <= readers)
        if freed > sum(block.nbytes for block in readers):
            chosen |= readers
    in_order = (block for block in pending_blocks(context) if block in chosen)
    return sorted(in_order, key=lambda block: block.nbytes)


def _pinned_bytes(context: Context) -> dict[frozenset[Block], int]:
    """For sets of recipes, the bytes that those recipes, and no array, keep alive."""
    readers: dict[Block, set[Block]] = {}
    for block in pending_blocks(context):
        for source in inputs_of(block):
            if source.buffer is not None and not source.storage_count():
                readers.setdefault(source, set()).add(block)
    pinned: dict[frozenset[Block], int] = {}
    for source, blocks in readers.items():
        key = frozenset(blocks)
        pinned[key] = pinned.get(key, 0) + source.nbytes
    return pinned


budget.reclaimers.append(reclaim)
