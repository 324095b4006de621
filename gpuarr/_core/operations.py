"""Records elementwise operations: resolves dtype and shape now, and leaves the work for later."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from .._kernels.types import DType
from .._runtime.device import context_for
from . import dtypes, host
from . import layout as layouts
from .array import SCALAR, WRITABLE, Array
from .evaluation import defer, evaluate
from .layout import Layout
from .node import Function, Node, call, constant, function, load
from .storage import Storage

if TYPE_CHECKING:
    from .._runtime.context import Context

Operand: TypeAlias = "Array | complex | np.generic"

_WEAK = (int, float, complex)
_TAKEN_AS_IS = {Array, bool, *_WEAK, *(np.dtype(code).type for code in "?bhilqBHILQefdFD")}
_MAX_RUNS = 2
"""A value that is about to be computed a third time is stored instead."""


class Operation:
    """A function of `cl/math`, and the rule that picks its dtypes.

    `resolve` is given each operand's dtype, or the type of a Python number. It returns the dtypes
    of the arguments and of the result.
    """

    __slots__ = ("name", "resolve")

    def __init__(self, name: str, resolve: Callable[..., Sequence[DType]]) -> None:
        self.name = name
        self.resolve = resolve


class _Resolved(NamedTuple):
    callee: Function
    layout: Layout
    views: tuple[Layout | None, ...]
    """Each array operand at the result's shape."""


def read(array: Array, view: Layout) -> Node:
    """The node for `view` of the array's storage. A recipe that is used whole is inlined."""
    block = array._storage.block
    recipe = block.recipe
    if recipe is not None:
        node, layout, base = recipe
        if view is layout and base is None and node.runs < _MAX_RUNS:
            return node
        evaluate(block)
    return load(block, view)


def deferred(context: Context, node: Node, layout: Layout, access: int = WRITABLE) -> Array:
    """A new array, in the dense `layout`, that will hold `node`."""
    return Array(Storage(defer(context, layout.nbytes, (node, layout, None))), layout, access)


def apply(operation: Operation, operands: Sequence[Any]) -> Array:
    context, node, layout = express(operation, operands)
    return deferred(context, node, layout, WRITABLE if layout.shape else SCALAR)


def express(
    operation: Operation, operands: Sequence[Any], out: Array | None = None
) -> tuple[Context, Node, Layout]:
    """The node for an operation and the layout of its result, at the shape of `out` if given."""
    context = None if out is None else out._storage.block.context
    key: list[object] = []
    for operand in operands:
        kind = type(operand)
        if kind is Array:
            key.append(operand._layout)
            if context is None:
                context = operand._storage.block.context
            elif context is not operand._storage.block.context:
                raise _two_devices(context, operand._storage.block.context)
        elif kind in _TAKEN_AS_IS:
            key.append(kind)
        else:
            return express(operation, as_operands(operands, out), out)
    if context is None:
        context = context_for(None)

    shape = None if out is None else out._layout.shape
    callee, layout, views = _resolve(operation, context.capabilities.has_float64, shape, *key)
    while True:
        nodes = [
            constant(dtype.type(operand)) if view is None else read(operand, view)
            for operand, view, dtype in zip(operands, views, callee.dtypes)  # noqa: B905
        ]
        node = call(callee, nodes)
        if node.fits:
            return context, node, layout
        largest = max(range(len(nodes)), key=lambda i: len(nodes[i].formula.steps))
        evaluate(operands[largest]._storage.block)


@functools.lru_cache(maxsize=8192)
def _resolve(
    operation: Operation, has_float64: bool, shape: layouts.Shape | None, *operands: Any
) -> _Resolved:
    given = [
        each.dtype if type(each) is Layout else each if each in _WEAK else np.dtype(each)
        for each in operands
    ]
    loop = tuple(
        dtypes.narrowed(dtypes.supported(dtype), has_float64) for dtype in operation.resolve(*given)
    )
    arrays = [each for each in operands if type(each) is Layout]
    if shape is None:
        shape = layouts.broadcast_shapes([each.shape for each in arrays])
    views = tuple(
        layouts.broadcast(each, shape) if type(each) is Layout else None for each in operands
    )
    layout = layouts.dense(shape, loop[-1], layouts.result_order(arrays, shape))
    return _Resolved(function(operation.name, loop), layout, views)


def common_context(values: Sequence[object]) -> Context:
    """The one device of the arrays among `values`; without any, the current device."""
    contexts = [value._storage.block.context for value in values if isinstance(value, Array)]
    for other in contexts[1:]:
        if other is not contexts[0]:
            raise _two_devices(contexts[0], other)
    return contexts[0] if contexts else context_for(None)


def as_operands(values: Sequence[object], out: Array | None = None) -> list[Operand]:
    """Put host arrays on the device of the other values. Numbers stay numbers."""
    context = common_context([out, *values])
    operands: list[Any] = []
    for value in values:
        if type(value) not in _TAKEN_AS_IS:
            data = host.as_numpy(value)
            dtypes.supported(data.dtype)
            value = host.upload(context, data) if data.ndim else data[()]
        operands.append(value)
    return operands


def as_arrays(*values: object) -> list[Array]:
    """The values as arrays on one device."""
    context = common_context(values)
    return [
        value if isinstance(value, Array) else host.upload(context, host.as_numpy(value))
        for value in values
    ]


def as_array(value: object) -> Array:
    return value if type(value) is Array else as_arrays(value)[0]


def _two_devices(first: Context, second: Context) -> ValueError:
    return ValueError(
        f"The operands are on two devices, {first.device!r} and {second.device!r}. "
        "Move one with x.to_device(...)."
    )
