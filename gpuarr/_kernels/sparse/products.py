"""Launches the products of a matrix in compressed rows; see `cl/sparse/tiles.cl`."""

from __future__ import annotations

import functools
import struct
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import watchdog
from ..types import DType, ceil_div
from .programs import build, launch, spelled, value_defines

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context
    from ..._runtime.programs import Kernel

_CPU_TILE, _CPU_SLACK = 1 << 14, 1 << 11
_GPU_RUN, _GPU_WIDE_RUN = 7, 5
"""Entries for each item. With 16-byte values, only the smaller tile fits in local memory."""
_TILE_OVER_SLACK = 28
_GPU_MATRIX_TILE = 1 << 10
_CPU_LANES, _GPU_LANES = 1024, 64
_CARRIES_PER_LANE = 32
_REQUEST = struct.Struct("5q")


class Tiles(NamedTuple):
    total: int
    cuts: Buffer
    split_rows: Buffer | None
    """Those that lie in several tiles, if any do."""
    split_count: int
    most_carries: int
    """Of one row."""


class Structure:
    """The sizes of a matrix whose indices never change, and the tiles found for it so far."""

    def __init__(self, context: Context, index: DType, rows: int, entries: int) -> None:
        self.context, self.index, self.rows, self.entries = context, index, rows, entries
        self._tiles: dict[int, Tiles] = {}

    def tiles(self, indptr: Buffer, size: int) -> Tiles:
        """None has more than `size` steps. The first call for a size waits for the device."""
        if size not in self._tiles:
            self._tiles[size] = self._cut(indptr, size)
        return self._tiles[size]

    def _cut(self, indptr: Buffer, size: int) -> Tiles:
        context = self.context
        slack = _CPU_SLACK if context.capabilities.cpu_kernels else size // _TILE_OVER_SLACK
        total = ceil_div(self.rows + self.entries, size - slack)
        found = np.empty((total + 1, 3), self.index)
        cuts = context.allocate(found.nbytes)
        numbers = map(np.int64, (self.rows, total, size - slack, slack))
        kernel, group_size = _cut_kernel(context, self.index)
        launch(kernel, group_size, ceil_div(total + 1, group_size), *numbers, indptr, cuts)
        context.download(found, cuts)

        inside = np.flatnonzero(found[:, 2])
        if not inside.size:
            return Tiles(total, cuts, None, 0, 0)
        rows, firsts, counts = np.unique(found[inside, 0], return_index=True, return_counts=True)
        table = np.stack([rows, inside[firsts], inside[firsts] + counts], 1, dtype=np.int64)
        split_rows = context.allocate(table.nbytes)
        context.upload(split_rows, table)
        return Tiles(total, cuts, split_rows, len(rows), int(counts.max()))


class Operand(NamedTuple):
    """Elements in C order, from `offset` on."""

    buffer: Buffer
    offset: int
    dtype: DType


class Matrix(NamedTuple):
    """It has at least one row and one entry."""

    structure: Structure
    indptr: Buffer
    indices: Buffer
    data: Operand


def multiply(matrix: Matrix, x: Operand, columns: int, y: Buffer) -> None:
    """Set `y` to the product with `x`. Both have that many columns, and the dtype of `x`."""
    if columns == 1:
        _by_vector(matrix, x, y, False)
    else:
        _by_matrix(matrix, x, columns, y)


def multiply_and_dot(matrix: Matrix, x: Operand, y: Buffer) -> tuple[Buffer, int]:
    """As `multiply` with a vector. Returns terms that add up to `vdot(x, y)`, and their number."""
    return _by_vector(matrix, x, y, True)


def _by_vector(matrix: Matrix, x: Operand, y: Buffer, with_dot: bool) -> tuple[Buffer, int]:
    structure, indptr, indices, data = matrix
    context = structure.context
    kernel, group_size = _kernel(context, "vector", structure.index, data.dtype, x.dtype, with_dot)
    size = _CPU_TILE if context.capabilities.cpu_kernels else group_size * _run(x.dtype)
    tiles = structure.tiles(indptr, size)
    carries = context.allocate((tiles.total + 1) * x.dtype.itemsize)
    dots = [context.allocate(tiles.total * x.dtype.itemsize)] if with_dot else []
    request = _REQUEST.pack(0, 1, 1, data.offset, x.offset)
    buffers = tiles.cuts, indptr, indices, data.buffer, x.buffer, y, carries, *dots
    launch(kernel, group_size, tiles.total, request, *buffers)
    _join(structure, tiles, x.dtype, 1, carries, y)
    return buffers[-1], tiles.total


def _by_matrix(matrix: Matrix, x: Operand, columns: int, y: Buffer) -> None:
    structure, indptr, indices, data = matrix
    context, device = structure.context, structure.context.capabilities
    kernel, group_size = _kernel(context, "matrix", structure.index, data.dtype, x.dtype, False)
    if device.cpu_kernels:
        size, lanes = _CPU_TILE, _CPU_LANES
    else:
        size, lanes = _GPU_MATRIX_TILE, min(_power_of_two_above(columns), _GPU_LANES, group_size)
    tiles = structure.tiles(indptr, size)
    carries = context.allocate((tiles.total + 1) * columns * x.dtype.itemsize)
    request = _REQUEST.pack(0, columns, lanes, data.offset, x.offset)
    buffers = tiles.cuts, indptr, indices, data.buffer, x.buffer, y, carries
    groups = tiles.total * ceil_div(columns, lanes)
    cost = size * lanes * (watchdog.multiply_add_cost(x.dtype) + watchdog.access_cost(x.dtype, 1))
    step = watchdog.groups_at_once(device, groups, cost)
    if step == groups:
        launch(kernel, group_size, groups, request, *buffers)
    else:
        slices = range(0, groups, step)
        watchdog.launch_in_slices(
            context, kernel, slices, group_size, request, lambda moved: (moved, *buffers)
        )
    _join(structure, tiles, x.dtype, columns, carries, y)


def _join(
    structure: Structure, tiles: Tiles, dtype: DType, columns: int, carries: Buffer, y: Buffer
) -> None:
    if tiles.split_rows is None:
        return
    kernel, group_size = _kernel(structure.context, "join", np.dtype(np.int32), dtype, dtype, False)
    lanes = min(_power_of_two_above(ceil_div(tiles.most_carries, _CARRIES_PER_LANE)), group_size)
    groups = ceil_div(tiles.split_count * columns * lanes, group_size)
    numbers = np.int64(tiles.split_count), np.int64(columns), np.int32(lanes)
    launch(kernel, group_size, groups, *numbers, tiles.split_rows, carries, y)


def _power_of_two_above(number: int) -> int:
    return 1 << (number - 1).bit_length()


def _run(dtype: DType) -> int:
    return _GPU_WIDE_RUN if dtype.itemsize > 8 else _GPU_RUN


@functools.lru_cache(maxsize=64)
def _cut_kernel(context: Context, index: DType) -> tuple[Kernel, int]:
    return build(context, "cut", "cut", {"INDEX": spelled(index)})


@functools.lru_cache(maxsize=256)
def _kernel(
    context: Context, name: str, index: DType, entry: DType, value: DType, with_dot: bool
) -> tuple[Kernel, int]:
    options = {"INDEX": spelled(index), "WITH_DOT": with_dot, "RUN": _run(value)}
    form = "cpu" if context.capabilities.cpu_kernels else "gpu"
    file = name if name == "join" else f"{name}_{form}"
    return build(context, name, file, {**value_defines(entry, value), **options})
