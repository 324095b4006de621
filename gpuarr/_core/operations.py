"""Records elementwise operations: resolves dtype and shape now, and leaves the work for later."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .._kernels.formula import function
from .._kernels.types import DType
from .._runtime.device import context_for
from . import base, dtypes, evaluation, host, inlining
from . import layout as layouts
from . import node as nodes
from .base import SCALAR, WRITABLE, ArrayBase
from .inlining import CHEAP
from .inlining import read as read
from .layout import Layout, Shape
from .node import Leaves, Node
from .storage import Block, Storage

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context
    from .array import Array

Operand: TypeAlias = "Array | complex | np.generic"

_WEAK = (int, float, complex)
_NUMBERS = {bool, *_WEAK, *(np.dtype(code).type for code in "?bhilqBHILQefdFD")}


class Operation:
    """A function of `cl/math`, and the rule that picks its dtypes.

    `resolve` is given each operand's dtype, or the type of a Python number. It returns the dtypes
    of the arguments and of the result. `model` is NumPy's ufunc, if there is one.
    """

    __slots__ = ("loops", "model", "name", "resolve")

    def __init__(
        self, name: str, resolve: Callable[..., Sequence[DType]], model: np.ufunc | None = None
    ) -> None:
        self.name = name
        self.resolve = resolve
        self.model = model
        self.loops: dict[tuple[Any, ...], Loop] = {}
        """By the device, followed by what `resolve` is given."""


@functools.cache
def operation_of(model: np.ufunc, dtype: DType | None, casting: str) -> Operation:
    options: Any = {} if dtype is None else {"signature": (*[None] * model.nin, dtype)}
    options["casting"] = casting
    return Operation(
        model.__name__, lambda *given: model.resolve_dtypes((*given, None), **options), model
    )


class Loop:
    """An operation for operands of given dtypes, as in NumPy's sense of the word."""

    __slots__ = ("arguments", "function")

    def __init__(self, operation: Operation, has_float64: bool, given: Sequence[Any]) -> None:
        # A dtype compares equal to a Python type, as float64 does to `float`, so test for identity.
        kinds = [each if id(each) in map(id, _WEAK) else np.dtype(each) for each in given]
        *arguments, result = [
            dtypes.narrowed(dtypes.supported(each), has_float64)
            for each in operation.resolve(*kinds)
        ]
        self.arguments: tuple[Leaves, ...] = tuple([nodes.leaves_of(each) for each in arguments])
        self.function = function(operation.name, result)


def deferred(context: Context, node: Node, layout: Layout, access: int = WRITABLE) -> Array:
    """A new array, in the dense `layout`, that will hold `node`."""
    with context.lock:
        block = evaluation.defer(context, layout.nbytes, node, layout, None)
    return base.new_array(Storage(block), layout, access)


def holding(context: Context, buffer: Buffer, layout: Layout, access: int = WRITABLE) -> Array:
    """A new array over a buffer that a kernel has filled in the dense `layout`."""
    block = Block(context, layout.nbytes)
    block.buffer = buffer
    return base.new_array(Storage(block), layout, access)


def uninitialised(context: Context, layout: Layout) -> Array:
    """A new array, in the dense `layout`, with unspecified content."""
    return holding(context, evaluation.allocate(context, layout.nbytes), layout, WRITABLE)


def apply(operation: Operation, *operands: Any) -> Array:
    return record(operation, operands)


def record(operation: Operation, operands: tuple[Any, ...]) -> Array:
    """The array that will hold the operation's result."""
    context = None
    are_numbers = operation.model is not None
    for operand in operands:
        if isinstance(operand, ArrayBase):
            array = operand
            context = context or array._storage.block.context
            are_numbers = are_numbers and _number_in(array) is not None
        else:
            are_numbers = are_numbers and type(operand) in _NUMBERS
    context = context or context_for(None)
    if are_numbers:
        return _on_the_host(context, operation, operands)
    layout: Layout
    with context.lock:
        node, layout = express(context, operation, operands, None)
        block = evaluation.defer(context, layout.nbytes, node, layout, None)
    return base.new_array(Storage(block), layout, WRITABLE if layout.shape else SCALAR)


def _number_in(array: ArrayBase) -> Any:
    value = array._storage.block.number
    if value is None or array._layout.shape or array._layout.dtype != value.dtype:
        return None
    return value


def _on_the_host(context: Context, operation: Operation, operands: tuple[Any, ...]) -> Array:
    """`cos(0.3)` is no array operation, so NumPy computes it. Later kernels take it as a scalar."""
    common_context(operands)
    values = [_number_in(each) if isinstance(each, ArrayBase) else each for each in operands]
    loop = _loop_for(operation, (context, *map(type, values)))
    assert operation.model is not None
    with np.errstate(all="ignore"):  # A device gives no warnings either.
        arguments = [loop.arguments[n].scalar.dtype.type(values[n]) for n in range(len(values))]
        result = np.asarray(operation.model(*arguments), loop.function.dtype)
    array: ArrayBase = host.upload(context, result)
    array._storage.block.number = result.flat[0]
    return base.new_array(array._storage, array._layout, SCALAR)


def _loop_for(operation: Operation, key: tuple[Any, ...]) -> Loop:
    loop = operation.loops.get(key)
    if loop is None:
        loop = operation.loops[key] = Loop(operation, key[0].capabilities.has_float64, key[1:])
    return loop


def express(
    context: Context, operation: Operation, operands: Sequence[Any], shape: Shape | None = None
) -> tuple[Node, Layout]:
    """The node for an operation, and the layout of its result. The lock is needed as for `read`."""
    key: list[Any] = [context]
    views: list[Layout] = []
    for operand in operands:
        if isinstance(operand, ArrayBase):
            array = operand
            if array._storage.block.context is not context:
                check_same_device(context, array._storage.block.context)
            key.append(array._layout.dtype)
            views.append(array._layout)
        elif type(operand) in _NUMBERS:
            key.append(type(operand))
        else:
            return express(context, operation, _on_device(context, operands), shape)
    loop = _loop_for(operation, tuple(key))
    layout = layouts.result_layout(views, _result_shape(views, shape), loop.function.dtype)

    arguments: list[Node] = []
    row = 0
    for number in range(len(loop.arguments)):
        operand, leaves = operands[number], loop.arguments[number]
        if isinstance(operand, ArrayBase):
            node = _operand_node(operand, layout, row)
            row = row or node.row
            arguments.append(nodes.cast(node, leaves.scalar.dtype))
        else:
            arguments.append(nodes.number(operand, leaves))
    return nodes.new_node(loop.function, tuple(arguments)), layout


def _result_shape(views: list[Layout], given: Shape | None) -> Shape:
    shape: Shape | None = () if given is None else given
    for view in views:
        if shape is not None and view.shape is not shape:
            shape = layouts.common_shape(shape, view.shape)
    if given is not None and shape != given:
        for view in views:
            layouts.broadcast(view, given)  # This raises.
    return layouts.broadcast_shapes([view.shape for view in views]) if shape is None else shape


def _operand_node(array: ArrayBase, result: Layout, row: int) -> Node:
    """`row` is the length of the rows that earlier operands reduce, or 0."""
    block, view = array._storage.block, array._layout
    if block.recipe is None:
        value = None if block.number is None else _number_in(array)
        return nodes.load(block, view) if value is None else nodes.constant(value)
    node: Node = block.recipe[0]
    if node.row:
        suits = (not row or row == node.row) and _has_same_rows(view, result, node.row)
        return inlining.node_for(block, view, suits)
    if view.size < result.size:
        return inlining.within(block, view, CHEAP)
    return inlining.node_for(block, view, False)


def _has_same_rows(operand: Layout, result: Layout, length: int) -> bool:
    if not result.size or not operand.shape or operand.shape[:-1] != result.shape[:-1]:
        return False
    return result.shape[-1] == length or result.shape[-1] == 1


def common_context(values: Sequence[object]) -> Context:
    """The one device of the arrays among `values`; without any, the current device."""
    context = None
    for value in values:
        if isinstance(value, ArrayBase):
            array = value
            context = context or array._storage.block.context
            check_same_device(context, array._storage.block.context)
    return context or context_for(None)


def as_operands(values: Sequence[object], out: Array | None = None) -> list[Operand]:
    """Put host arrays on the device of the other values. Numbers stay numbers."""
    return _on_device(common_context([out, *values]), values)


def _on_device(context: Context, values: Sequence[Any]) -> list[Operand]:
    operands: list[Any] = []
    for value in values:
        if not isinstance(value, ArrayBase) and type(value) not in _NUMBERS:
            data = host.as_numpy(value)
            dtypes.supported(data.dtype)
            value = host.upload(context, data) if data.ndim else data[()]
        operands.append(value)
    return operands


def as_arrays(*values: Any) -> list[Array]:
    """The values as arrays on one device."""
    context = common_context(values)
    return [
        value if isinstance(value, ArrayBase) else host.upload(context, host.as_numpy(value))  # type: ignore[misc]
        for value in values
    ]


def as_array(value: Any) -> Array:
    return value if isinstance(value, ArrayBase) else as_arrays(value)[0]  # type: ignore[return-value]


def check_same_device(first: Context, second: Context) -> None:
    if first is not second:
        raise ValueError(
            f"The operands are on two devices, {first.device!r} and {second.device!r}. "
            "Move one with x.to_device(...)."
        )
