"""Starting pending work and waiting for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._runtime import background
from .._runtime.device import context_for
from .._runtime.events import Evaluation
from . import evaluation
from .base import ArrayBase
from .readers import pending_blocks

if TYPE_CHECKING:
    from .array import Array

_WORTH_AN_EVENT = 1 << 20
"""For a smaller result, an event would cost as much as the work. Its handle gets one if asked."""


def evaluate(*arrays: Array) -> Evaluation:
    """Start the arrays' pending work, uploads included, and return without waiting for it.

    Results of one shape that share an input come from one kernel.
    """
    blocks = []
    for each in arrays:
        if not isinstance(each, ArrayBase):
            raise TypeError(
                f"evaluate takes gpuarr arrays, not {type(each).__name__}. "
                "For several, write evaluate(*arrays)."
            )
        array = each
        blocks.append(array._storage.block)
    events: dict[Any, Any] = {}
    for block in blocks:
        context = block.context
        if len(blocks) > 1 and context not in events:
            with context.lock:
                evaluation.evaluate_together([b for b in blocks if b.context is context], False)
        evaluation.evaluate(block)
        block.argument()
        events[context] = events.get(context) or block.nbytes >= _WORTH_AN_EVENT
    for context in events:
        events[context] = context.mark() if events[context] else context.flush()
    return Evaluation(events)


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
