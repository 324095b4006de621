"""Starting pending work and waiting for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._runtime import background
from .._runtime.device import context_for
from .._runtime.events import Evaluation
from . import evaluation
from .base import ArrayBase
from .readers import pending_blocks
from .storage import Block

if TYPE_CHECKING:
    from .array import Array

_WORTH_AN_EVENT = 1 << 24
"""For a smaller result, an event would cost as much as the work. Its handle gets one if asked."""


def evaluate(*arrays: Array) -> Evaluation:
    """Start the arrays' pending work, uploads included, and return without waiting for it.

    Results of one shape that share an input come from one kernel.
    """
    return Evaluation(_start([_block_of(each) for each in arrays]))


def _block_of(value: object) -> Block:
    if not isinstance(value, ArrayBase):
        raise TypeError(
            f"evaluate takes gpuarr arrays, not {type(value).__name__}. "
            "For several, write evaluate(*arrays)."
        )
    array = value
    return array._storage.block


def _start(blocks: list[Block]) -> dict[Any, Any]:
    """For each device, the event of the end of the work, or None."""
    events: dict[Any, Any] = {}
    for block in blocks:
        context = block.context
        if len(blocks) > 1 and context not in events:
            with context.lock:
                evaluation.evaluate_together([b for b in blocks if b.context is context], False)
        evaluation.evaluate(block)
        block.argument()
        if block.nbytes >= _WORTH_AN_EVENT:
            events[context] = context.mark()
            continue
        events[context] = None
        if context.needs_flush:
            context.flush()
    return events


def synchronize() -> None:
    """Evaluate every live array on the current device, and wait until the device is idle.

    It also waits for the kernels that are being compiled in the background.
    """
    context = context_for(None)
    for block in pending_blocks(context):
        evaluation.evaluate(block)
    context.flush()
    background.finish_all()
    context.finish()
