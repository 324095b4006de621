"""Says what evaluating an array would do."""

from __future__ import annotations

from collections.abc import Iterator

from .._core.access import block_of
from .._core.array import Array
from .._core.flatten import Inputs, gather
from .._core.layout import Layout
from .._core.storage import Block
from .._kernels.formula import COORDINATE, INDEX, INPUT_KINDS, SCALAR, Formula
from .._kernels.preview import preview
from .._runtime.printable import printable


def explain(x: Array, /, *, full: bool = False) -> str:
    """The steps that would be fused to compute `x`, their inputs, tier and kernel source.

    Nothing is built, launched or moved. With `full`, the source has its includes expanded.
    """
    if not isinstance(x, Array):
        raise TypeError(f"explain takes a gpuarr array, not {type(x).__name__}.")
    block = block_of(x)
    capabilities = block.context.capabilities
    title = f"{x.dtype} array of shape {x.shape} on {capabilities.name}"
    recipe = block.recipe
    if recipe is None or not block.nbytes:
        return f"{title}\nNothing is pending. Its data is {_whereabouts(block)}."

    node, layout, base = recipe
    with block.context.lock:
        inputs = gather([node], False)
        expression = inputs.expression([each.block for each in inputs.readers])
        length = node.row * expression.formula.has_rows
        kernel = preview(block.context, expression, length, layout, layout.order, full=full)
    lines = [
        title,
        f"One kernel would move {kernel.bytes_moved:,} bytes, with a global size of "
        f"{kernel.items:,} and a local size of {kernel.group_size}.",
        kernel.tier,
    ]
    if base is not None:
        lines.append(
            f"It writes part of the array; a second kernel would copy the other "
            f"{block.nbytes - layout.nbytes:,} bytes."
        )
    formula = expression.formula
    steps = [*_steps(formula, inputs), f"store v{formula.outputs[0]} as {_view(layout)}"]
    return printable("\n".join([*lines, "", *(f"  {step}" for step in steps), "", kernel.source]))


def _steps(formula: Formula, inputs: Inputs) -> Iterator[str]:
    scalars = iter(inputs.scalars)
    for position, step in enumerate(formula.steps):
        arguments = ", ".join(f"v{each}" for each in step.arguments)
        if step.name not in INPUT_KINDS:
            value = f"{step.name}({arguments})"
        elif step.name == SCALAR:
            parts = [next(scalars) for _ in range(1 + (step.dtype.kind == "c"))]
            value = f"scalar {step.dtype.type(*parts)!s}"
        elif step.name in (INDEX, COORDINATE):
            value = "the element's position"
        else:
            reader = inputs.readers[step.buffer]
            view = inputs.viewers[step.view - 1].layout if step.view > 0 else reader.reach
            assert view is not None
            assert reader.block is not None
            buffer = f"buffer {step.buffer}"
            value = f"{step.name.lower()} {buffer} as {_view(view)}, {_whereabouts(reader.block)}"
        moved = f", moved by ({arguments})" if arguments and step.name in INPUT_KINDS else ""
        yield f"v{position}: {step.dtype} = {value}{moved}"


def _view(layout: Layout) -> str:
    offset = f", offset {layout.offset}" if layout.offset else ""
    return f"shape {layout.shape}, steps {layout.strides}{offset}"


def _whereabouts(block: Block) -> str:
    if block.buffer is None and block.nbytes:
        return f"on the host ({block.nbytes:,} bytes to upload)"
    return "on the device"
