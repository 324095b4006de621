"""Starting pending work and waiting for it."""

from __future__ import annotations

from .._runtime.device import context_for
from .._runtime.events import Evaluation
from . import evaluation
from .array import Array
from .storage import pending_blocks


def evaluate(*arrays: Array) -> Evaluation:
    """Start the arrays' pending work, uploads included, and return without waiting for it."""
    events = {}
    for array in arrays:
        if type(array) is not Array:
            raise TypeError(
                f"evaluate takes gpuarr arrays, not {type(array).__name__}. "
                "For several, write evaluate(*arrays)."
            )
        block = array._storage.block
        if block.recipe is not None:
            evaluation.evaluate(block)
        elif block.buffer is None:
            block.argument()
        events[block.context] = block.context.flush()
    return Evaluation(events)


def synchronize() -> None:
    """Evaluate every live array on the current device, and wait until the device is idle."""
    context = context_for(None)
    for block in pending_blocks(context):
        evaluation.evaluate(block)
    context.finish()
