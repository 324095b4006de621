"""Puts arrays side by side in a new one."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from .._kernels import join as kernels
from .array import WRITABLE, Array
from .assignment import assign
from .base import new_array
from .layout import Layout, Order, Shape, broadcast, make_layout, reshape, select_axes
from .operations import read, uninitialised
from .storage import Block
from .write import resident

_MANY = 5
"""Fewer parts get a launch each, of a kernel that is faster for large ones."""


def join(parts: Sequence[Array], axis: int, layout: Layout, order: Order) -> Array:
    """The parts one after another along `axis`, in a `layout` that is dense in `order`.

    Parts that only have to be copied share launches. Any other is computed straight into place.
    """
    context = parts[0]._storage.block.context
    result = uninitialised(context, layout)
    if not layout.size:
        return result
    rows = math.prod([layout.shape[d] for d in order[: order.index(axis)]])
    row_length = layout.size // rows
    inner = row_length // layout.shape[axis]
    copied: list[kernels.Part] = []
    others: list[tuple[Array, int]] = []
    with context.lock:
        start = 0
        for part in parts:
            length = part._layout.shape[axis]
            may_share = len(parts) >= _MANY and length and part._layout.dtype == layout.dtype
            source = _source(part) if may_share else None
            steps = source and _as_matrix(source[1].shape, source[1].strides, order, rows)
            if source and steps:
                place = start * inner, length * inner
                copied.append(kernels.Part(source[0].argument(), source[1].offset, *steps, *place))
            elif length:
                others.append((part, start))
            start += length
        if copied:
            kernels.run(context, resident(result), (rows, row_length), layout.itemsize, copied)
    for part, start in others:
        view = make_layout(part.shape, layout.strides, start * layout.strides[axis], layout.dtype)
        assign(new_array(result._storage, view, WRITABLE), part)
    return result


def _source(part: Array) -> tuple[Block, Layout] | None:
    """Where the part's values are stored, unless they have yet to be computed."""
    block, view = part._storage.block, part._layout
    if block.recipe is None:
        return block, view
    node, stored, base = block.recipe
    if base is not None or not node.is_plain_load():
        return None
    if stored.size == view.size == 1 and stored.dtype == view.dtype:  # Such as `x[3]`.
        return node.block, make_layout(view.shape, view.strides, node.layout.offset, view.dtype)
    node = read(part, view)
    assert node.block is not None
    assert node.layout is not None
    return node.block, broadcast(node.layout, view.shape)


@functools.lru_cache(maxsize=256)
def _as_matrix(shape: Shape, strides: Shape, order: Order, rows: int) -> tuple[int, int] | None:
    """The two strides with which a view is a matrix of so many rows, if it can be one."""
    view = select_axes(make_layout(shape, strides, 0, np.dtype(np.uint8)), order)
    matrix = reshape(view, (rows, view.size // rows))
    return None if matrix is None else (matrix.strides[0], matrix.strides[1])
