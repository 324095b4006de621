"""Reading an array at computed places. These are steps of a formula, so they fuse."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from .._kernels.types import DType
from . import facts
from .array import SCALAR, WRITABLE, Array
from .evaluation import evaluate
from .layout import Layout, Shape, broadcast, dense, make_layout
from .node import Node, call, constant, leaves_of, number, position, table
from .operations import deferred, read

INDEX_DTYPE = np.dtype(np.int64)
_INDEX = leaves_of(INDEX_DTYPE)
_ADVANCE_DTYPES = (INDEX_DTYPE,) * 5

T = TypeVar("T")
Values: TypeAlias = "Array | np.generic"


def offsets_of(array: Array, view: Layout | None = None) -> Array:
    """Where each element of `view`, by default the array's own, is in the array's buffer."""
    view = array._layout if view is None else view
    return deferred(array._storage.block.context, position(view), dense(view.shape, INDEX_DTYPE))


def counting(like: Array, shape: Shape) -> Array:
    """0, 1, 2 ... in C order, on the device of `like`."""
    return offsets_of(like, dense(shape, INDEX_DTYPE))


def gather(array: Array, offsets: Array) -> Array:
    """What the array's buffer holds at `offsets`, which must all belong to the array."""
    dtypes = (array.dtype, INDEX_DTYPE, array.dtype)
    return _record(lambda at: call("gather", dtypes, [_table(array), at]), offsets, array.dtype)


def take_rows(array: Array, indices: Array) -> Array:
    """`array[indices]` in C order, for an array that is not empty and a vector of integers.

    The indices are not checked: one that is out of range gives the first row.
    """
    context, dtype = array._storage.block.context, array._layout.dtype
    with context.lock:
        whole = _table(array)
        offsets, shape = _row_offsets(array._layout, indices)
        node = call("gather", (dtype, INDEX_DTYPE, dtype), (whole, offsets))
        result = deferred(context, node, dense(shape, dtype))
        facts.pass_on_range(array, result)
    return result


def row_offsets(array: Array, indices: Array) -> Array:
    """Where the elements that `take_rows` gives are in the array's buffer."""
    context = array._storage.block.context
    with context.lock:
        offsets, shape = _row_offsets(array._layout, indices)
        return deferred(context, offsets, dense(shape, INDEX_DTYPE))


def take_points(array: Array, indices: Sequence[Array]) -> Array:
    """As `take_rows`, with a vector for each axis. They have one length."""
    context, dtype = array._storage.block.context, array._layout.dtype
    with context.lock:
        arguments = _table(array), _point_offsets(array._layout, indices)
        node = call("gather", (dtype, INDEX_DTYPE, dtype), arguments)
        return deferred(context, node, dense(indices[0].shape, dtype))


def point_offsets(array: Array, indices: Sequence[Array]) -> Array:
    """Where the elements that `take_points` gives are in the array's buffer."""
    context = array._storage.block.context
    with context.lock:
        offsets = _point_offsets(array._layout, indices)
        return deferred(context, offsets, dense(indices[0].shape, INDEX_DTYPE))


def _point_offsets(source: Layout, indices: Sequence[Array]) -> Node:
    offsets = number(source.offset, _INDEX)
    for picks, size, stride in zip(indices, source.shape, source.strides, strict=True):
        steps = offsets, read(picks, picks._layout), number(size, _INDEX), number(stride, _INDEX)
        offsets = call("advance", _ADVANCE_DTYPES, steps)
    return offsets


def _row_offsets(source: Layout, indices: Array) -> tuple[Node, Shape]:
    picks = indices._layout
    shape = picks.shape + source.shape[1:]
    if len(shape) == 1:
        start = number(source.offset, _INDEX)
    else:
        start = position(make_layout(shape, (0, *source.strides[1:]), source.offset, INDEX_DTYPE))
        strides = picks.strides + (0,) * (len(shape) - 1)
        picks = make_layout(shape, strides, picks.offset, picks.dtype)
    axis = number(source.shape[0], _INDEX), number(source.strides[0], _INDEX)
    return call("advance", _ADVANCE_DTYPES, (start, read(indices, picks), *axis)), shape


def search(ordered: Array, values: Array, side: str) -> Array:
    """`searchsorted` in a contiguous vector that is not empty, for values of the same dtype."""
    extent = [constant(np.int64(each)) for each in (ordered._layout.offset, ordered.size)]
    dtypes = (ordered.dtype, INDEX_DTYPE, INDEX_DTYPE, ordered.dtype, INDEX_DTYPE)

    def build(value: Node) -> Node:
        return call(f"search_{side}", dtypes, [_table(ordered), *extent, value])

    places = _record(build, values, INDEX_DTYPE)
    facts.note_range(places, 0, ordered.size)
    return places


def fuse(build: Callable[..., T], *operands: *tuple[*tuple[Values, ...], Array]) -> T:
    """`build` of the operands' nodes, all at the last one's shape. The caller holds the lock."""
    shape = operands[-1].shape
    return build(
        *[
            read(each, broadcast(each._layout, shape))
            if isinstance(each, Array)
            else constant(each)
            for each in operands
        ]
    )


def _table(array: Array) -> Node:
    block = array._storage.block
    evaluate(block)
    return table(block, array._layout)


def _record(build: Callable[[Node], Node], operand: Array, dtype: DType) -> Array:
    context, layout = operand._storage.block.context, dense(operand.shape, dtype)
    with context.lock:
        return deferred(context, fuse(build, operand), layout, WRITABLE if layout.shape else SCALAR)
