"""Looks after the chunks that a worker holds: finishes them, and moves old ones to the host."""

from __future__ import annotations

import contextlib
import threading
import weakref
from typing import TYPE_CHECKING, Any

from distributed import get_worker
from numpy.typing import NDArray

from ..._core import host
from ..._core.access import block_of
from ..._core.array import Array
from ..._core.execution import evaluate
from ..._core.storage import Block
from ..._runtime.device import Device
from ..._runtime.errors import OutOfMemoryError
from .sizes import size_of

if TYPE_CHECKING:
    from ..._runtime.context import Context

_KEPT_SHARE = 0.5
"""Finished chunks may fill this much of the memory limit. The rest is for the running task."""


class Keeper:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._blocks: weakref.WeakKeyDictionary[Block, None] = weakref.WeakKeyDictionary()
        """Oldest first."""
        self._lock = threading.Lock()

    def size_of(self, chunk: Array) -> int:
        """Dask's `sizeof`. It is the only hook that sees a task's result before the task ends.

        So the chunk is computed here, which frees its inputs and charges the time to the task that
        made it. Dask also calls this outside tasks, as on its event loop, where it must not block.
        """
        if _is_in_task():
            _finish(chunk)
            self._note(block_of(chunk))
            self._make_room()
        return size_of(chunk)

    def receive(self, context: Context, data: NDArray[Any]) -> Array:
        """A chunk that arrives stays on the host until a task uses it."""
        chunk = host.upload(context, data, lazily=True)
        self._note(block_of(chunk))
        return chunk

    def _note(self, block: Block) -> None:
        with self._lock:
            self._blocks.pop(block, None)
            self._blocks[block] = None

    def _make_room(self) -> None:
        if self._has_room():
            return
        with self._lock:
            blocks = list(self._blocks)
        # A block with a host copy leaves without a download.
        for block in sorted(blocks, key=lambda block: block.host is None):
            _move_to_host(block)
            if self._has_room():
                return

    def _has_room(self) -> bool:
        memory = self._device.memory()
        return memory.used <= _KEPT_SHARE * memory.limit


def _finish(chunk: Array) -> None:
    block = block_of(chunk)
    if block.recipe is not None or block.buffer is not None:
        # Dask would only log the error. The recipe stays, and fails the task that must store it.
        with contextlib.suppress(OutOfMemoryError):
            evaluate(chunk).wait()


def _move_to_host(block: Block) -> None:
    """Its arrays stay valid: the next kernel that reads it uploads it again."""
    with block.context.lock:
        if block.buffer is None or block.is_exposed:
            return
        if block.host is None:
            host.keep_whole(block)
        block.buffer = None


def _is_in_task() -> bool:
    try:
        get_worker()
    except ValueError:
        return False
    return True
