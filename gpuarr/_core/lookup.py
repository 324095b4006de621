"""Reading an array at computed places. These are steps of a formula, so they fuse."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from .._kernels.formula import TABLE
from .._kernels.types import DType
from .array import SCALAR, WRITABLE, Array
from .evaluation import evaluate
from .layout import Layout, Shape, broadcast, dense
from .node import Node, call, constant, leaf_form, position
from .operations import deferred, read

INDEX_DTYPE = np.dtype(np.int64)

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


def fuse(build: Callable[..., Node], *operands: *tuple[*tuple[Values, ...], Array]) -> Node:
    """`build` of the operands' nodes, all at the last one's shape, small enough for a kernel."""
    shape = operands[-1].shape

    def node_of(each: Values) -> Node:
        return (
            read(each, broadcast(each._layout, shape))
            if isinstance(each, Array)
            else constant(each)
        )

    node = build(*map(node_of, operands))
    if node.form.fits:
        return node
    for each in operands:
        if isinstance(each, Array):
            evaluate(each._storage.block)
    return build(*map(node_of, operands))


def _table(array: Array) -> Node:
    block = array._storage.block
    evaluate(block)
    return Node(leaf_form(TABLE, array.dtype, _table_view(array._layout)), (block,))


@functools.lru_cache(maxsize=4096)
def _table_view(layout: Layout) -> Layout:
    """The same elements, as an object that no array has.

    A write takes a load through its target's own view to be harmless, which a gather is not.
    """
    return Layout(layout.shape, layout.strides, layout.offset, layout.dtype)


def _record(build: Callable[[Node], Node], operand: Array, dtype: DType) -> Array:
    context, layout = operand._storage.block.context, dense(operand.shape, dtype)
    with context.lock:
        return deferred(context, fuse(build, operand), layout, WRITABLE if layout.shape else SCALAR)
