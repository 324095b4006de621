"""Says what evaluating an array would do."""

from __future__ import annotations

from collections.abc import Iterator

from .._core.access import block_of
from .._core.array import Array
from .._core.layout import Layout
from .._core.node import Node, Scalar
from .._core.storage import Block
from .._kernels.formula import INDEX, INPUT_KINDS
from .._kernels.preview import preview


def explain(x: Array, /, *, full: bool = False) -> str:
    """The steps that would be fused to compute `x`, their inputs, and the kernel's source.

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
    form = node.form
    inputs = [node.sources[number] for number in form.numbers]
    kernel = preview(capabilities, form.formula, layout, form.views, inputs, full=full)
    lines = [
        title,
        f"One kernel would move {kernel.bytes_moved:,} bytes, with a global size of "
        f"{kernel.items:,} and a local size of {kernel.group_size}.",
    ]
    if base is not None:
        lines.append(
            f"It writes part of the array; a second kernel would copy the other "
            f"{block.nbytes - layout.nbytes:,} bytes."
        )
    steps = [*_steps(node), f"store v{form.formula.outputs[0]} as {_view(layout)}"]
    return "\n".join([*lines, "", *(f"  {step}" for step in steps), "", kernel.source])


def _steps(node: Node) -> Iterator[str]:
    form = node.form
    blocks = [source for source in node.sources if isinstance(source, Block)]
    for position, (name, dtype, arguments) in enumerate(form.formula.steps):
        if name not in INPUT_KINDS:
            value = f"{name}({', '.join(f'v{each}' for each in arguments)})"
        elif name == INDEX:
            value = "the element's position"
        elif isinstance(source := node.sources[form.numbers[arguments[0]]], Scalar):
            value = f"scalar {source.argument()!s}"
        else:
            _, view = form.inputs[arguments[0]]
            assert view is not None
            buffer = f"buffer {blocks.index(source)}"
            value = f"{name.lower()} {buffer} as {_view(view)}, {_whereabouts(source)}"
        yield f"v{position}: {dtype} = {value}"


def _view(layout: Layout) -> str:
    offset = f", offset {layout.offset}" if layout.offset else ""
    return f"shape {layout.shape}, steps {layout.strides}{offset}"


def _whereabouts(block: Block) -> str:
    if block.buffer is None and block.nbytes:
        return f"on the host ({block.nbytes:,} bytes to upload)"
    return "on the device"
