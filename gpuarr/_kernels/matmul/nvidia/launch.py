"""Builds the kernels of a variant, and lays out and launches a product with them."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, NamedTuple

from ...types import ceil_div
from ..plan import moving, round_up
from ..product import Buffers, Product
from .variants import Shape, Variant, enable_wgmma

if TYPE_CHECKING:
    from ...._runtime.context import Buffer, Context
    from ...._runtime.programs import Kernel

# The two halves of `Plan` in plan.cl: what may change with every product, and what a shape fixes.
_OPERANDS = struct.Struct("=12q2d")
_SHAPE = struct.Struct("=3q2i3q2i4i")

_CHUNK_BYTES = 16
_BLOCK_ROWS, _BLOCK_CHUNKS = 128, 8  # Of pack.cl.
_PLAIN_GROUP = 256  # Of pack.cl and plain.cl.


class Kernels(NamedTuple):
    pack: Kernel | None
    multiply: Kernel
    multiply_plainly: Kernel | None


class Plan(NamedTuple):
    launches: tuple[tuple[Kernel, tuple[int], tuple[int]], ...]
    scratch_bytes: int
    shape_fields: bytes
    variant: Variant
    kernels: Kernels
    shape: Shape


class _Packed(NamedTuple):
    """`Packed` in plan.cl."""

    offset: int = 0
    batch_stride: int = 0
    step_stride: int = 0
    row_blocks: int = 0
    blocks: int = 0


def shape_of(product: Product) -> Shape:
    return Shape(*product[1:5], not product.a.batch_stride, not product.b.batch_stride)


def build(context: Context, variant: Variant) -> Kernels:
    if variant.instruction == "wgmma":
        files = _paths("by_warpgroups")
        multiply = context.kernel("multiply_by_warpgroups", files, variant.defines, enable_wgmma)
    else:
        files = _paths("mma_packed" if variant.is_packed else "mma_float64", "by_warps")
        multiply = context.kernel("multiply_by_warps", files, variant.defines)
    pack = plainly = None
    if variant.is_packed:
        pack = context.kernel("pack", _paths("pack"), variant.defines)
    if variant.format == "split":
        plainly = context.kernel("multiply_plainly", _paths("plain"), variant.defines)
    return Kernels(pack, multiply, plainly)


def _paths(*names: str) -> list[str]:
    return [f"matmul/nvidia/{name}.cl" for name in names]


def make_plan(variant: Variant, kernels: Kernels, shape: Shape) -> Plan:
    tiles = variant.count_tiles(shape)
    depth = shape.k
    a = b = _Packed()
    end = 0
    if variant.is_packed:
        depth = round_up(depth, _block_depth(variant))
        # The tiles' flags come first, padded so that the operands start on a cache line.
        end = round_up(tiles, 128) // _CHUNK_BYTES
        m, n = round_up(shape.m, variant.tile[0]), round_up(shape.n, variant.tile[1])
        a, end = _place(variant, end, 1 if shape.repeats_a else shape.batch, m, depth)
        b, end = _place(variant, end, 1 if shape.repeats_b else shape.batch, n, depth)

    grids = (a.blocks + b.blocks, _PLAIN_GROUP), (tiles, variant.group_size), (tiles, _PLAIN_GROUP)
    moved = _bytes_moved(variant, shape, end * _CHUNK_BYTES)
    launches = tuple(
        (moving(kernel, nbytes), (groups * group_size,), (group_size,))
        for kernel, (groups, group_size), nbytes in zip(kernels, grids, moved, strict=True)
        if kernel is not None
    )
    fields = _SHAPE.pack(*a, *b, shape.m, shape.n, shape.k, ceil_div(depth, variant.step_depth))
    return Plan(launches, end * _CHUNK_BYTES, fields, variant, kernels, shape)


def _bytes_moved(variant: Variant, shape: Shape, scratch_bytes: int) -> tuple[int, int, int]:
    """By each of `Kernels`. As a rule, the last only reads one flag for each tile."""
    operands = shape.operand_elements * variant.dtype.itemsize
    result = shape.batch * shape.m * shape.n * variant.dtype.itemsize
    multiplied = scratch_bytes if variant.is_packed else operands
    return operands + scratch_bytes, multiplied + result, variant.count_tiles(shape)


def _block_depth(variant: Variant) -> int:
    return _BLOCK_CHUNKS * (4 if variant.format == "tf32" else 8)


def _place(variant: Variant, offset: int, count: int, rows: int, depth: int) -> tuple[_Packed, int]:
    """Where `count` padded matrices go in the scratch buffer, and the chunk after them."""
    step_stride = rows * variant.row_bytes // _CHUNK_BYTES
    size = depth // variant.step_depth * step_stride
    row_blocks = rows // _BLOCK_ROWS
    blocks = count * row_blocks * depth // _block_depth(variant)
    packed = _Packed(offset, size if count > 1 else 0, step_stride, row_blocks, blocks)
    return packed, offset + count * size


def allocate_scratch(context: Context, plan: Plan) -> Buffer | None:
    return context.allocate(plan.scratch_bytes) if plan.scratch_bytes else None


def operand_fields(product: Product) -> bytes:
    a, b, c = product.a, product.b, product.c
    b_transposed = b.offset, b.batch_stride, b.column_stride, b.row_stride
    return _OPERANDS.pack(*a[1:], *b_transposed, *c[1:], product.alpha.real, product.beta.real)


def run(plan: Plan, buffers: Buffers, scratch: Buffer | None, fields: bytes) -> None:
    """`fields` are the product's `operand_fields`."""
    arguments = *buffers, scratch, fields + plan.shape_fields
    for kernel, global_size, local_size in plan.launches:
        kernel.launch(global_size, local_size, arguments)
