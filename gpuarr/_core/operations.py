"""Records elementwise operations: resolves dtype and shape now, and leaves the work for later."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .._kernels import formula
from .._kernels.types import DType, as_argument
from .._runtime.device import context_for
from . import dtypes, host
from . import layout as layouts
from .array import SCALAR, WRITABLE, Array
from .evaluation import defer, evaluate, evaluate_readers_of, new_block
from .layout import Layout, Shape
from .node import Form, Node, Numbers, Scalar, Sources, combine_forms, leaf_form, load, merge
from .storage import Block, Storage

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context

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


_Resolved: TypeAlias = tuple[
    Form, Layout, Sequence[tuple[int, Callable[[Any], np.generic]]], int | None
]
"""What an operation comes to for given layouts and forms.

After its form and layout come the operands that are numbers, by position and with what converts
each, and the position of an operand that is broadcast and so cannot be inlined after all.
"""


def read(array: Array, view: Layout) -> Node:
    """The node for `view` of the array's storage. A recipe that is used whole is inlined.

    The caller holds the device's lock until the node has been launched or is a recipe. Until then
    a write cannot see it, and another thread may own what an inlined recipe reads.
    """
    block = array._storage.block
    recipe = block.recipe
    if recipe is not None:
        node, layout, base = recipe
        if view is layout and base is None and (node.runs < _MAX_RUNS or block.is_too_large):
            return node
        evaluate(block)
    return load(block, view)


def deferred(context: Context, node: Node, layout: Layout, access: int = WRITABLE) -> Array:
    """A new array, in the dense `layout`, that will hold `node`."""
    return Array(Storage(defer(context, layout.nbytes, (node, layout, None))), layout, access)


def holding(context: Context, buffer: Buffer, layout: Layout, access: int = WRITABLE) -> Array:
    """A new array over a buffer that a kernel has filled in the dense `layout`."""
    block = Block(context, layout.nbytes)
    block.buffer = buffer
    return Array(Storage(block), layout, access)


def uninitialised(context: Context, layout: Layout) -> Array:
    """A new array, in the dense `layout`, with unspecified content."""
    return Array(Storage(new_block(context, layout.nbytes)), layout)


def apply(operation: Operation, *operands: Any) -> Array:
    for operand in operands:
        if type(operand) is Array:
            context = operand._storage.block.context
            break
    else:
        context = context_for(None)
    with context.lock:
        node, layout = express(context, operation, operands)
        block = defer(context, layout.nbytes, (node, layout, None))
    return Array(Storage(block), layout, WRITABLE if layout.shape else SCALAR)


def express(
    context: Context, operation: Operation, operands: Sequence[Any], shape: Shape | None = None
) -> tuple[Node, Layout]:
    """The node for an operation, and the layout of its result. The lock is needed as for `read`.

    Every operation passes here, so this only gathers the sources and leaves all else to the cached
    `_resolve`. For each operand, that gets a layout or a number's type, the form that is inlined,
    and where its sources are.
    """
    sources: Sources = ()
    inlined: tuple[Node, ...] = ()
    key: tuple[Any, ...] = ()
    runs = 0
    for operand in operands:
        kind = type(operand)
        if kind is not Array:
            if kind not in _TAKEN_AS_IS:
                return express(context, operation, _on_device(context, operands), shape)
            key += (kind, None, None)
            continue
        block, layout = operand._storage.block, operand._layout
        if block.context is not context:
            check_same_device(context, block.context)
        if (recipe := block.recipe) is not None:
            node, stored, base = recipe
            if layout is stored and base is None and (node.runs < _MAX_RUNS or block.is_too_large):
                if sources and sources is not node.sources:
                    sources, numbers = merge(sources, node.sources)
                    key += (layout, node.form, numbers)
                else:
                    sources = node.sources
                    key += (layout, node.form, None)
                inlined += (node,)
                if node.runs > runs:
                    runs = node.runs
                continue
            evaluate(block)
        if block in sources:
            key += (layout, None, sources.index(block))
        else:
            key += (layout, None, len(sources))
            sources += (block,)

    form, layout, scalars, evaluate_first = _resolve(operation, context, shape, len(sources), *key)
    if evaluate_first is not None:
        evaluate(operands[evaluate_first]._storage.block)
        return express(context, operation, operands, shape)
    if inlined and not form.fits:
        # Restarting all of a loop's variables together makes the next cut fall at the same place.
        evaluate_readers_of(context, sources)
        for operand in operands:  # One that is too large has been left, and must raise.
            if type(operand) is Array:
                evaluate(operand._storage.block)
        return express(context, operation, operands, shape)
    for position, convert in scalars:
        sources += (Scalar(convert(operands[position])),)
    return Node(form, sources, inlined, runs), layout


@functools.lru_cache(maxsize=8192)
def _resolve(
    operation: Operation, context: Context, shape: Shape | None, source_count: int, *key: Any
) -> _Resolved:
    operands, forms, places = key[0::3], key[1::3], key[2::3]
    given = [each.dtype if type(each) is Layout else each for each in operands]
    loop = _loop_dtypes(operation, context.capabilities.has_float64, *given)
    arrays = [each for each in operands if type(each) is Layout]
    if shape is None:
        shape = layouts.broadcast_shapes([each.shape for each in arrays])
    layout = layouts.dense(shape, loop[-1], layouts.result_order(arrays, shape))

    parts: list[tuple[Form, Numbers]] = []
    scalars: list[tuple[int, Callable[[Any], np.generic]]] = []
    evaluate_first = None
    for position, (operand, form, place) in enumerate(zip(operands, forms, places, strict=True)):
        if type(operand) is not Layout:
            parts.append(
                (leaf_form(formula.SCALAR, loop[position]), (source_count + len(scalars),))
            )
            scalars.append((position, as_argument(loop[position])))
            continue
        view = layouts.broadcast(operand, shape)
        if form is None:
            parts.append((leaf_form(formula.LOAD, view.dtype, view), (place,)))
        else:
            parts.append((form, place or tuple(range(source_count))))
            if view is not operand:  # It would be computed again for every copy.
                evaluate_first = position
    whole = combine_forms(operation.name, loop, *parts)
    return whole, layout, scalars, evaluate_first


@functools.lru_cache(maxsize=None, typed=True)
def _loop_dtypes(operation: Operation, has_float64: bool, *given: Any) -> tuple[DType, ...]:
    # A dtype compares equal to a Python type, as float64 does to `float`, so test for identity.
    kinds = (each if any(each is weak for weak in _WEAK) else np.dtype(each) for each in given)
    return tuple(
        dtypes.narrowed(dtypes.supported(dtype), has_float64) for dtype in operation.resolve(*kinds)
    )


def common_context(values: Sequence[object]) -> Context:
    """The one device of the arrays among `values`; without any, the current device."""
    contexts = [value._storage.block.context for value in values if isinstance(value, Array)]
    for other in contexts[1:]:
        check_same_device(contexts[0], other)
    return contexts[0] if contexts else context_for(None)


def as_operands(values: Sequence[object], out: Array | None = None) -> list[Operand]:
    """Put host arrays on the device of the other values. Numbers stay numbers."""
    return _on_device(common_context([out, *values]), values)


def _on_device(context: Context, values: Sequence[object]) -> list[Operand]:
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


def check_same_device(first: Context, second: Context) -> None:
    if first is not second:
        raise ValueError(
            f"The operands are on two devices, {first.device!r} and {second.device!r}. "
            "Move one with x.to_device(...)."
        )
