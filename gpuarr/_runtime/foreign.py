"""Queues and arrays of pyopencl that the user owns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pyopencl as cl
import pyopencl.array

from .discovery import Found, examine
from .errors import NoDeviceError, translated

if TYPE_CHECKING:
    from .context import Buffer, Context

_translated = translated("The device")


@_translated
def check_queue(queue: object) -> None:
    if not isinstance(queue, cl.CommandQueue):
        raise TypeError(f"A device adopts a pyopencl.CommandQueue, not a {type(queue).__name__}.")
    if queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE:
        raise ValueError(
            "gpuarr needs a queue that runs its commands in order. "
            "Make one in the same context with pyopencl.CommandQueue(queue.context, queue.device)."
        )


@_translated
def device_of(queue: Any) -> Found:
    found = examine(queue.device)
    if found.problem:
        raise NoDeviceError(f"{found.capabilities.name} cannot be used. {found.problem}")
    return found


def check_array(array: object) -> None:
    if not isinstance(array, pyopencl.array.Array):
        raise TypeError(f"from_pyopencl takes a pyopencl.array.Array, not {type(array).__name__}.")
    if array.queue is None:
        raise ValueError("The pyopencl array has no queue. Pass array.with_queue(queue).")
    if array.size and not isinstance(array.base_data, cl.MemoryObjectHolder):
        raise TypeError("The pyopencl array is in shared virtual memory. gpuarr needs a buffer.")


@_translated
def wait_for_other_queues(context: Context, array: Any) -> None:
    for event in array.events:
        if event.command_queue != context.queue:
            context.wait(event)


@_translated
def whole_buffer(buffer: Buffer) -> tuple[Buffer, int]:
    """The buffer that a sub-buffer is part of and its offset there, so that aliases are known."""
    parent = buffer.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT)
    return (buffer, 0) if parent is None else (parent, buffer.get_info(cl.mem_info.OFFSET))


@_translated
def is_read_only(buffer: Buffer) -> bool:
    return bool(buffer.get_info(cl.mem_info.FLAGS) & cl.mem_flags.READ_ONLY)


@_translated
def size_of(buffer: Buffer) -> int:
    return int(buffer.get_info(cl.mem_info.SIZE))


@_translated
def make_array(context: Context, buffer: Buffer, shape: tuple[int, ...], **view: Any) -> Any:
    return pyopencl.array.Array(context.shared_queue(), shape, data=buffer, **view)
