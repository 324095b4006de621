"""Launches the kernels in `cl/linalg/blocked`: the steps of the large factorisations."""

from __future__ import annotations

import functools
import struct
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..matmul import dispatch
from ..matmul.plan import round_up
from ..matmul.product import ALIGNMENT, Matrices, Product
from ..types import DType, ceil_div

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context
    from ..._runtime.programs import Kernel

LU_WIDTH, HOUSEHOLDER_WIDTH = 64, 16
"""The most columns of a panel."""

_STRIP = 8
_MAX_ITEMS = 256
_MOST_HELD_ROWS, _HELD_BYTES = 4, 512  # What an item keeps of a strip in its registers.
_CPU_TRIANGLE, _GPU_TRIANGLE = 64, 128
_GPU_SIDES = 8
_CPU_SIDE_BYTES = 256  # Half of the registers of AVX2.
_CPU_UPDATE_COLUMNS, _GPU_UPDATE_COLUMNS = 32, 2
_CPU_CHUNK = 1024
_CPU_SWAP_COLUMNS, _GPU_SWAP_COLUMNS = 256, 8
_HOUSEHOLDER_ROWS = 1024  # Fewer than these do not repay a group.
_VIEW = struct.Struct("5q")
_INT, _LONG = struct.Struct("i").pack, struct.Struct("q").pack


class Matrix(NamedTuple):
    """A matrix in a buffer. The numbers count elements, and are `View` in common.cl."""

    context: Context
    dtype: DType
    buffer: Buffer
    offset: int
    row_stride: int
    column_stride: int
    rows: int
    columns: int

    @property
    def arguments(self) -> tuple[Buffer, bytes]:
        return self.buffer, _VIEW.pack(*self[3:])

    def block(self, top: int, bottom: int, left: int, right: int) -> Matrix:
        """`self[top:bottom, left:right]`, for bounds that are inside it."""
        context, dtype, buffer, offset, down, across, _, _ = self
        offset += top * down + left * across
        return Matrix(context, dtype, buffer, offset, down, across, bottom - top, right - left)

    def upside_down(self) -> Matrix:
        last_row = self.offset + (self.rows - 1) * self.row_stride
        return Matrix(*self[:3], last_row, -self.row_stride, *self[5:])

    def transposed(self) -> Matrix:
        return Matrix(*self[:4], self.column_stride, self.row_stride, self.columns, self.rows)


class _Built(NamedTuple):
    kernel: Kernel
    items: int

    def launch(self, groups: int, *arguments: object) -> None:
        self.kernel.launch((groups * self.items,), (self.items,), arguments)


def cholesky(a: Matrix, has_failed: Buffer) -> None:
    """Factor the lower triangle in place. A pivot that is not positive sets the int32 flag."""
    built = _build(a.context, a.dtype, "cholesky_block", "cholesky", _GPU_TRIANGLE)
    built.launch(1, *a.arguments, has_failed)


def first_half(size: int, unit: int) -> int:
    """Where to cut `size`, which is more than `unit`, so that only the last piece is ragged."""
    return round_up(size // 2, unit)


def multiply(c: Matrix, a: Matrix, b: Matrix, subtract: bool) -> None:
    """`c = a @ b`, or `c -= a @ b`, where `c` shares no element with the operands."""
    x, y, z = _near_start(a), _near_start(b), _near_start(c)
    alpha, beta = (-1, 1) if subtract else (1, 0)
    product = Product(c.dtype, 1, c.rows, c.columns, a.columns, x, y, z, alpha, beta)
    shifts = a.offset - x.offset, b.offset - y.offset, c.offset - z.offset
    dispatch.multiply(c.context, product, (a.buffer, b.buffer, c.buffer), shifts)


def _near_start(a: Matrix) -> Matrices:
    return Matrices(None, a.offset % ALIGNMENT, 0, a.row_stride, a.column_stride)


def solve_triangular(t: Matrix, b: Matrix, is_lower: bool, has_unit_diagonal: bool) -> None:
    """Replace `b` by the solution of `t @ x = b`. Only one triangle of `t` is read.

    Diagonal blocks are solved by substitution. Multiplying by their inverses would be faster, but
    is not backward stable.
    """
    size, largest = t.rows, _largest_triangle(b.context, b.dtype)
    if size <= largest:
        if not is_lower:
            t, b = t.upside_down().transposed().upside_down().transposed(), b.upside_down()
        return _substitute(t, b, has_unit_diagonal)
    half = first_half(size, largest)
    early, late = ((0, half), (half, size)) if is_lower else ((half, size), (0, half))
    solved, rest = b.block(*early, 0, b.columns), b.block(*late, 0, b.columns)
    solve_triangular(t.block(*early, *early), solved, is_lower, has_unit_diagonal)
    multiply(rest, t.block(*late, *early), solved, True)
    solve_triangular(t.block(*late, *late), rest, is_lower, has_unit_diagonal)


def _largest_triangle(context: Context, dtype: DType) -> int:
    """The most rows that `_substitute` takes."""
    if context.capabilities.cpu_kernels:
        return _CPU_TRIANGLE
    return _substitution(context, dtype)[0].items


def _substitute(lower: Matrix, b: Matrix, has_unit_diagonal: bool) -> None:
    """Replace `b` by the solution of `lower @ x = b`."""
    built, sides = _substitution(b.context, b.dtype)
    groups = ceil_div(b.columns, sides)
    built.launch(groups, *lower.arguments, *b.arguments, _INT(has_unit_diagonal))


def eliminate(panel: Matrix, distances: Buffer, first_distance: int) -> None:
    """LU with partial pivoting, in place. `distances` get how far down each pivot was found."""
    context, dtype = panel.context, panel.dtype
    is_cpu = context.capabilities.cpu_kernels
    columns = _CPU_UPDATE_COLUMNS if is_cpu else _GPU_UPDATE_COLUMNS
    strip = _strip_kernel(context, dtype, panel.rows)
    update, items = _build(context, dtype, "lu_update", "lu_update", STRIP=_STRIP, COLUMNS=columns)
    chunk, matrix = _CPU_CHUNK if is_cpu else items, panel.arguments
    for first in range(0, panel.columns, _STRIP):
        strip.launch(1, *matrix, distances, _LONG(first_distance), _INT(first))
        done = first + _STRIP
        if done < panel.columns:
            down = ceil_div(panel.rows - done, chunk)
            grid = down * items, ceil_div(panel.columns - done, columns)
            update.launch(grid, (items, 1), (*matrix, _INT(first), _INT(chunk)))


def _strip_kernel(context: Context, dtype: DType, rows: int) -> _Built:
    held = min(_MOST_HELD_ROWS, _HELD_BYTES // (_STRIP * dtype.itemsize))
    if not context.capabilities.cpu_kernels and rows <= held * _MAX_ITEMS:
        short = _build(context, dtype, "lu_short_strip", "lu_short_strip", STRIP=_STRIP, ROWS=held)
        if rows <= held * short.items:
            return short
    return _build(context, dtype, "lu_strip", "lu_strip", STRIP=_STRIP)


def swap_rows(a: Matrix, distances: Buffer, order: Buffer, first: int, width: int) -> None:
    """Repeat the swaps of a panel's columns in the other columns, and in `order`."""
    built = _build(a.context, a.dtype, "lu_swap", "lu_swap", 2 * LU_WIDTH, PANEL=LU_WIDTH)
    chunk = _CPU_SWAP_COLUMNS if a.context.capabilities.cpu_kernels else _GPU_SWAP_COLUMNS
    sizes = map(_INT, (first, width, chunk))
    built.launch(ceil_div(a.columns, chunk), *a.arguments, distances, order, *sizes)


def householder(panel: Matrix, v: Matrix, s: Matrix) -> None:
    """Put R in the panel's upper triangle, the reflectors in `v` and 1 / tau on `s`'s diagonal."""
    context, dtype = panel.context, panel.dtype
    built = _build(context, dtype, "householder", "householder", WIDTH=HOUSEHOLDER_WIDTH)
    most_groups = max(64, 4 * context.capabilities.compute_units)
    chunk = max(_HOUSEHOLDER_ROWS, 32 * ceil_div(panel.rows, 32 * most_groups))
    groups = ceil_div(panel.rows, chunk)
    tables = context.allocate(2 * (groups + 1) * (HOUSEHOLDER_WIDTH + 1) * dtype.itemsize)
    shared = *panel.arguments, *v.arguments, *s.arguments, tables, np.int64(chunk)
    if groups == 1:
        return built.launch(1, *shared, np.int32(0), np.int32(panel.columns))
    for step in range(panel.columns + 1):
        built.launch(groups, *shared, np.int32(step), np.int32(step))


@functools.cache
def _substitution(context: Context, dtype: DType) -> tuple[_Built, int]:
    """The kernel, and the right sides that a group takes."""
    if context.capabilities.cpu_kernels:
        file, sides = "substitute_cpu", _CPU_SIDE_BYTES // dtype.itemsize
    else:
        file, sides = "substitute_gpu", _GPU_SIDES
    defines = {"SIDES": sides, "MAX_ROWS": _CPU_TRIANGLE}
    return _build(context, dtype, "substitute", file, _GPU_TRIANGLE, **defines), sides


@functools.cache
def _build(
    context: Context, dtype: DType, name: str, file: str, items: int = _MAX_ITEMS, **defines: int
) -> _Built:
    """On a GPU, the group is the largest power of two up to `items` that the kernel allows."""
    device = context.capabilities
    types = {"REAL_BITS": np.finfo(dtype).bits, "IS_COMPLEX": dtype.kind == "c"}
    files = [f"linalg/blocked/{file}.cl"]
    kernel = context.kernel(name, files, {**types, "MAX_ITEMS": _MAX_ITEMS, **defines})
    limit = 1 if device.cpu_kernels else min(items, device.max_group_size, kernel.max_group_size)
    return _Built(kernel, 1 << limit.bit_length() - 1)
