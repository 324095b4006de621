"""Gives arrays to a kernel that knows nothing of strides: each as a pointer to its C order."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import as_strided

from . import layout as layouts
from .array import Array
from .evaluation import materialise
from .node import load
from .operations import read
from .write import resident, write, writing

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context


@dataclass(slots=True)
class Pointer:
    name: str
    array: Array
    is_written: bool


@contextlib.contextmanager
def pointing_at(context: Context, pointers: Sequence[Pointer]) -> Iterator[list[Buffer]]:
    """A buffer for each pointer. The caller holds the lock, and launches inside the block.

    Arrays with the same elements in the same order get one buffer. Any other read-only array that
    overlaps a written one gets a copy, so it shows the values from before the launch.
    """
    keys = [_identity(each.array) for each in pointers]
    written = {key: each for key, each in zip(keys, pointers, strict=True) if each.is_written}
    for first, second in itertools.combinations(written.values(), 2):
        if _overlap(first.array, second.array):
            raise ValueError(
                f"The arrays for `{first.name}` and `{second.name}` overlap, and the kernel may "
                "write both. Declare one pointer const, or pass a copy()."
            )

    buffers: dict[Hashable, Buffer] = {}
    copied_back = []
    for key, each in (dict(zip(keys, pointers, strict=True)) | written).items():
        array, layout = each.array, each.array._layout
        if not layout.size:
            buffers[key] = context.allocate(0)
        elif not _starts_in_c_order(layout) or (
            key not in written and any(_overlap(array, other.array) for other in written.values())
        ):
            in_order = layouts.dense(layout.shape, layout.dtype)
            copy = materialise(context, read(array, layout), in_order)
            buffers[key] = copy.buffer
            if key in written:
                copied_back.append((array, load(copy, in_order)))
        elif key not in written:
            buffers[key] = resident(array)

    with contextlib.ExitStack() as stack:
        for key, each in written.items():
            if key not in buffers:
                buffers[key] = stack.enter_context(writing(each.array))
        yield [buffers[key] for key in keys]
    for target, node in copied_back:
        write(target, node)


def _identity(array: Array) -> Hashable:
    layout = layouts.reshape(array._layout, (array._layout.size,)) or array._layout
    return array._storage, layout.shape, layout.strides, layout.offset, layout.dtype


def _starts_in_c_order(layout: layouts.Layout) -> bool:
    return not layout.offset and layout.is_dense(layouts.c_order(len(layout.shape)))


def _overlap(a: Array, b: Array) -> bool:
    """Exact, so that two columns of a matrix are apart."""
    if a._storage is not b._storage or not layouts.may_overlap(a._layout, b._layout):
        return False
    span = as_strided(np.empty(1, np.uint8), (a._storage.block.nbytes,), (1,))  # Never read.
    first, second = (
        as_strided(span[x._layout.offset * x.itemsize :], (*x.shape, x.itemsize), (*x.strides, 1))
        for x in (a, b)
    )
    return np.shares_memory(first, second)
