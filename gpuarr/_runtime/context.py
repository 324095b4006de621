"""An opened device: its queue, memory pool and kernels."""

from __future__ import annotations

import atexit
import functools
import threading
import time
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyopencl as cl
from numpy.typing import NDArray

from . import fork, pinned, profile, settings, sources
from .capabilities import Capabilities
from .errors import translate
from .memory import Memory
from .owner import Buffer as Buffer
from .programs import BinaryEdit, Kernel, build_kernel
from .records import RecordKind
from .stopwatch import Stopwatch

_QUEUE_DEPTH = 512
"""The host runs at most twice this many launches ahead, which bounds the driver's memory."""

_MAX_KERNELS = 4096
"""Beyond these, the oldest stay loaded only while a plan has them."""

by_queue: weakref.WeakValueDictionary[int, Context] = weakref.WeakValueDictionary()
"""The open contexts, by the address of their queue."""


class Context:
    """Everything runs on one in-order queue, so a freed buffer can be reused at once."""

    def __init__(
        self, handle: Any, capabilities: Capabilities, device: Any = None, queue: Any = None
    ) -> None:
        self.handle = handle
        self.capabilities = capabilities
        self.device = device
        """The public `Device` that this context belongs to."""
        self.lock = threading.RLock()
        self.pending: dict[weakref.ref[Any], None] = {}
        """The live recipes, oldest first. Reference counting removes those that nobody wants."""
        self.discard_pending = functools.partial(functools.reduce, self.pending.pop, (None,))
        """`pending.pop(key, None)` with no Python code, in which Ctrl-C could be lost."""
        self.small_readers: list[weakref.ref[Any]] = []
        """Recipes that are much smaller than a Block that they read."""
        self.exposed: dict[int, weakref.ref[Any]] = {}
        """The storages whose buffers outside code holds, by the buffer's address."""
        if fork.is_cut_off:
            fork.cut_off(self)
            return
        try:
            self.cl_context = cl.Context([handle]) if queue is None else queue.context
            # A reference of our own outlives a `with` block of the user's queue object.
            self.queue = (
                cl.CommandQueue(self.cl_context)
                if queue is None
                else cl.CommandQueue.from_int_ptr(queue.int_ptr)
            )
            self._last_event: Any = cl.enqueue_marker(self.queue)
        except cl.Error as error:
            raise self.translate(error) from None
        self.memory = Memory(self)
        self.allocate, self.check_size = self.memory.allocate, self.memory.check_size
        self._kernels: dict[tuple[str, str], Kernel] = {}
        self._needs_flush = not capabilities.starts_without_flush
        self._checkpoint = self._last_event
        self._until_checkpoint = _QUEUE_DEPTH
        by_queue[self.queue.int_ptr] = self
        if settings.is_on(settings.CHECKING):
            atexit.register(self.finish)  # The simulator runs a kernel only when it is waited for.

    def translate(self, error: Exception) -> Exception:
        return translate(error, self.capabilities.name)

    def kernel(
        self,
        name: str,
        files: Sequence[str],
        defines: Mapping[str, object],
        edit: BinaryEdit | None = None,
        prelude: str = "",
    ) -> Kernel:
        """The kernel `name` of the program made of `prelude`, `defines` and `files` from `cl/`.

        `edit` changes the compiler's output before it is cached and loaded. Assembling the source
        takes far longer than a launch, so callers keep the kernel.
        """
        about_device = sources.device_defines(self.capabilities)
        source = prelude + sources.assemble(files, {**about_device, **defines})
        with self.lock:
            if (name, source) not in self._kernels:
                if len(self._kernels) >= _MAX_KERNELS:
                    del self._kernels[next(iter(self._kernels))]
                self._kernels[name, source] = build_kernel(self, name, source, edit)
            return self._kernels[name, source]

    def allocate_pinned(self, size: int) -> pinned.Bytes:
        self.memory.check_pinned(size)
        try:
            return pinned.allocate(self.queue, size)
        except cl.Error as error:
            raise self.translate(error) from None

    def upload(self, buffer: Buffer, host: NDArray[Any], offset: int = 0) -> None:
        """Copy a C-contiguous array to byte `offset` of `buffer`, and wait."""
        self._transfer(buffer, offset, host, to_device=True)

    def download(self, host: NDArray[Any], buffer: Buffer, offset: int = 0) -> None:
        """Fill a C-contiguous array from byte `offset` of `buffer`, and wait."""
        self._transfer(buffer, offset, host, to_device=False)

    def _transfer(self, buffer: Buffer, offset: int, host: NDArray[Any], to_device: bool) -> None:
        if not host.size:
            return
        start = None
        try:
            if profile.active:
                self._drain()  # Earlier kernels are no part of this transfer's time.
                start = time.perf_counter()
            if self._should_stage(host):
                with self.lock:
                    flat = host.reshape(-1).view(np.uint8)
                    self._staging.transfer(buffer, offset, flat, to_device=to_device)
            elif to_device:
                cl.enqueue_copy(self.queue, buffer, host, dst_offset=offset)
            else:
                cl.enqueue_copy(self.queue, host, buffer, src_offset=offset)
        except cl.Error as error:
            if self.memory.gives_way(error):
                return self._transfer(buffer, offset, host, to_device)
            raise self.translate(error) from None
        if start is not None:
            seconds = time.perf_counter() - start
            kind: RecordKind = "upload" if to_device else "download"
            profile.record(kind, kind, host.nbytes, seconds, device=self.capabilities.name)

    def _should_stage(self, host: NDArray[Any]) -> bool:
        return (
            host.nbytes >= pinned.STAGE_FROM
            and not self.capabilities.unified_memory
            and not pinned.is_pinned(host)
            and threading.main_thread().is_alive()  # After it, Python starts no pool of threads.
            and self._can_stage()
        )

    def _can_stage(self) -> bool:
        """Without memory for the slots, it must still be possible to save the arrays."""
        try:
            return self._staging is not None
        except cl.MemoryError:
            return False

    @functools.cached_property
    def _staging(self) -> pinned.Staging:
        return pinned.Staging(self.queue)

    @functools.cached_property
    def stopwatch(self) -> Stopwatch:
        return Stopwatch(self.queue, self._drain, self.capabilities.has_event_times)

    def enqueued(self, event: Any) -> None:
        """Note a launch. The caller holds the lock."""
        self._last_event = event
        self._until_checkpoint -= 1
        if self._until_checkpoint <= 0:  # An interrupt can make it skip zero.
            earlier, self._checkpoint = self._checkpoint, event
            self._until_checkpoint = _QUEUE_DEPTH
            self.wait(earlier)

    def flush(self) -> Any:
        """Start everything enqueued so far, and return the event of its end."""
        if self._needs_flush:
            try:
                self.queue.flush()
            except cl.Error as error:
                raise self.translate(error) from None
        return self._last_event

    def finish(self) -> None:
        self.wait(self.flush())  # Reports a kernel that failed.
        try:
            self._drain()  # Code that shares the queue may have added to it.
        except cl.Error as error:
            raise self.translate(error) from None

    def _drain(self) -> None:
        if not self.capabilities.finish_waits_for_all:
            cl.enqueue_marker(self.queue).wait()
        self.queue.finish()

    def wait(self, event: Any) -> None:
        try:
            event.wait()
        except cl.Error as error:
            raise self.translate(error) from None

    def is_done(self, event: Any) -> bool:
        try:
            status = event.command_execution_status
        except cl.Error as error:
            raise self.translate(error) from None
        if status < 0:
            self.wait(event)  # Raises the failure.
        return bool(status == cl.command_execution_status.COMPLETE)
