"""Shares memory with `pyopencl.array.Array`, in both directions."""

from __future__ import annotations

from typing import Any

from .._core import dtypes, exposure
from .._core.access import context_of, is_read_only, layout_of
from .._core.array import READ_ONLY, WRITABLE, Array
from .._core.layout import Layout, make_layout
from .._numpy.creation.arrays import empty
from .._runtime.device import context_for


def to_pyopencl(x: Array, /) -> Any:
    """A `pyopencl.array.Array` with the memory and queue of `x`. Each sees the other's writes."""
    from .._runtime import foreign

    if not isinstance(x, Array):
        raise TypeError(f"to_pyopencl takes a gpuarr array, not {type(x).__name__}.")
    if is_read_only(x):
        raise ValueError("The array is read-only, and pyopencl has no such arrays. Pass a copy().")
    context, offset = context_of(x), layout_of(x).offset * x.itemsize
    buffer = exposure.expose(x) if x.size else None
    return foreign.make_array(
        context, buffer, x.shape, dtype=x.dtype, offset=offset, strides=x.strides
    )


def from_pyopencl(array: Any, /) -> Array:
    """An array with the memory of a `pyopencl.array.Array`, on the device `device(array.queue)`."""
    from .._runtime import foreign

    foreign.check_array(array)
    context = context_for(array.queue)
    dtype = dtypes.requested(array.dtype, context)
    if not array.size:
        return empty(array.shape, dtype, device=context.device)

    buffer, start = foreign.whole_buffer(array.base_data)
    offset, size = start + int(array.offset), dtype.itemsize
    if dtype != array.dtype or any(each % size for each in (offset, *array.strides)):
        raise ValueError(
            "The pyopencl array is byte-swapped, or its offset or strides are not multiples of its "
            "item size. Pass gpuarr.asarray(array.get()) for a copy."
        )
    strides = [int(each) // size for each in array.strides]
    layout = make_layout(tuple(map(int, array.shape)), strides, offset // size, dtype)
    low, high = layout.byte_range
    if low < start or high > start + foreign.size_of(array.base_data):
        raise ValueError("The shape and strides of the pyopencl array reach outside its buffer.")

    foreign.wait_for_other_queues(context, array)
    storage = exposure.storage_for(context, buffer, foreign.size_of(buffer))
    is_read_only = foreign.is_read_only(array.base_data) or _is_broadcast(layout)
    return Array(storage, layout, READ_ONLY if is_read_only else WRITABLE)


def _is_broadcast(layout: Layout) -> bool:
    return any(n > 1 and not s for n, s in zip(layout.shape, layout.strides, strict=True))
