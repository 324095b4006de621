"""Turns arrays into the pointers that a user's kernel expects: C order, without gaps."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from .._core import layout as layouts
from .._core.access import are_views, layout_of, storage_key
from .._core.array import Array
from .._core.evaluation import materialise
from .._core.node import Node, load
from .._core.operations import read
from .._core.overlap import overlap
from .._core.write import resident, writing

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context

Pointer: TypeAlias = tuple[str, Array, bool]
"""A parameter's name, its array, and whether the kernel may write it."""


def buffers_for(
    context: Context, pointers: Sequence[Pointer]
) -> tuple[list[Buffer], list[tuple[Array, Node]]]:
    """A buffer for each pointer, and the writes that bring the results in copies back.

    The caller holds the lock until it has launched the kernel and made those writes.

    Arrays with the same elements in the same order get one buffer. Any other read-only array that
    overlaps a written one gets a copy, so it shows the values from before the launch.
    """
    if len({storage_key(array) for _, array, _ in pointers}) == len(pointers):
        return _buffers_for_distinct(context, pointers, ())

    keys = [_identity(array) for _, array, _ in pointers]
    written = {key: each for key, each in zip(keys, pointers, strict=True) if each[2]}
    for (first_name, first, _), (name, second, _) in itertools.combinations(written.values(), 2):
        if _overlap(first, second):
            raise ValueError(
                f"The arrays for `{first_name}` and `{name}` overlap, and the kernel may write "
                "both. Declare one pointer const, or pass a copy()."
            )
    distinct = dict(zip(keys, pointers, strict=True)) | written
    to_copy = [
        name
        for name, array, is_written in distinct.values()
        if not is_written and any(_overlap(array, other) for _, other, _ in written.values())
    ]
    buffers, writes = _buffers_for_distinct(context, list(distinct.values()), to_copy)
    by_key = dict(zip(distinct, buffers, strict=True))
    return [by_key[key] for key in keys], writes


def _buffers_for_distinct(
    context: Context, pointers: Sequence[Pointer], to_copy: Sequence[str]
) -> tuple[list[Buffer], list[tuple[Array, Node]]]:
    buffers: list[Buffer] = []
    in_place, writes = [], []
    for name, array, is_written in pointers:
        layout = layout_of(array)
        # A bool must be the byte 0 or 1, so what the kernel leaves is converted on its way back.
        writes_bools = is_written and layout.dtype.kind == "b"
        if not layout.size:
            buffers.append(context.allocate(0))
        elif name in to_copy or writes_bools or not _starts_in_c_order(layout):
            in_order = layouts.dense(layout.shape, layout.dtype)
            copy = materialise(context, read(array, layout), in_order)
            buffers.append(copy.buffer)
            if is_written:
                left = layouts.dense(layout.shape, np.dtype(np.uint8)) if writes_bools else in_order
                writes.append((array, load(copy, left)))
        elif is_written:
            in_place.append((len(buffers), array))
            buffers.append(None)
        else:
            buffers.append(resident(array))
    # `writing` may move an array to a new buffer, so it comes after the inputs have been read. The
    # buffer stays the array's own after the block, because the caller holds the lock.
    for position, array in in_place:
        with writing(array) as buffers[position]:
            pass
    return buffers, writes


def _identity(array: Array) -> Hashable:
    layout = layouts.reshape(layout_of(array), (layout_of(array).size,)) or layout_of(array)
    return storage_key(array), layout.shape, layout.strides, layout.offset, layout.dtype


@functools.lru_cache(maxsize=1024)
def _starts_in_c_order(layout: layouts.Layout) -> bool:
    return not layout.offset and layout.is_dense(layouts.c_order(len(layout.shape)))


def _overlap(a: Array, b: Array) -> bool:
    return are_views(a, b) and overlap(layout_of(a), layout_of(b))
