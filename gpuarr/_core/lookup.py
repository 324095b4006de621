"""Reading an array at computed places. These are steps of a formula, so they fuse."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias, TypeVar

import numpy as np

from .._kernels.types import DType
from .array import SCALAR, WRITABLE, Array
from .evaluation import evaluate
from .layout import Layout, Shape, broadcast, dense
from .node import Node, call, constant, position, table
from .operations import deferred, read

INDEX_DTYPE = np.dtype(np.int64)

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


def search(ordered: Array, values: Array, side: str) -> Array:
    """`searchsorted` in a contiguous vector that is not empty, for values of the same dtype."""
    extent = [constant(np.int64(each)) for each in (ordered._layout.offset, ordered.size)]
    dtypes = (ordered.dtype, INDEX_DTYPE, INDEX_DTYPE, ordered.dtype, INDEX_DTYPE)

    def build(value: Node) -> Node:
        return call(f"search_{side}", dtypes, [_table(ordered), *extent, value])

    return _record(build, values, INDEX_DTYPE)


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
