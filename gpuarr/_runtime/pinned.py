"""Page-locked host memory, which a discrete GPU reads and writes several times faster."""

from __future__ import annotations

import os
import weakref
from concurrent import futures  # Its ThreadPoolExecutor cannot be imported at exit.
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from . import fork, interrupts

Bytes = NDArray[np.uint8]

CHUNK = 4 << 20
STAGE_FROM = 4 * CHUNK
"""Smaller transfers are left to the driver."""
_MAX_THREADS = 8

_mapped: weakref.WeakValueDictionary[int, Bytes] = weakref.WeakValueDictionary()
fork.in_child(lambda: fork.leak(list(_mapped.values())))


def allocate(queue: Any, size: int) -> Bytes:
    """Pinned memory that is freed with the last view of the returned array."""
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.ALLOC_HOST_PTR
    buffer = cl.Buffer(queue.context, flags, max(size, 1))
    access: Any = cl.map_flags.READ | cl.map_flags.WRITE
    mapping: Any = cl.enqueue_map_buffer(queue, buffer, access, 0, (buffer.size,), np.dtype("u1"))
    memory: Bytes = mapping[0]
    _mapped[id(memory)] = memory
    return memory[:size]


def is_pinned(array: NDArray[Any]) -> bool:
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return isinstance(owner, cl.MemoryMap)


class Staging:
    """Moves ordinary memory through pinned slots.

    One thread cannot copy as fast as the bus, so each of several threads owns a slot and takes
    every n-th chunk. While one chunk is on the bus, the others are being copied.
    """

    def __init__(self, queue: Any) -> None:
        threads = min(_MAX_THREADS, max(2, os.cpu_count() or 2))
        self._queue = queue
        self._slots = np.split(allocate(queue, threads * CHUNK), threads)

    def transfer(self, buffer: Any, offset: int, host: Bytes, *, to_device: bool) -> None:
        def work(thread: int) -> None:
            for start in range(thread * CHUNK, host.size, len(self._slots) * CHUNK):
                chunk = host[start : start + CHUNK]
                slot = self._slots[thread][: chunk.size]
                if to_device:
                    slot[:] = chunk
                    cl.enqueue_copy(
                        self._queue, buffer, slot, dst_offset=offset + start, is_blocking=False
                    ).wait()
                else:
                    cl.enqueue_copy(
                        self._queue, slot, buffer, src_offset=offset + start, is_blocking=False
                    ).wait()
                    chunk[:] = slot

        with interrupts.deferred(), futures.ThreadPoolExecutor(len(self._slots)) as threads:
            list(threads.map(work, range(len(self._slots))))
