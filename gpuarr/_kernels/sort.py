"""Launches a stable sort of the rows of a matrix; `cl/sort/common.cl` explains the scheme."""

from __future__ import annotations

import functools
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import scan, watchdog
from .formula import Expression, loading
from .fused import Walk
from .reduction import Box
from .types import DType, ceil_div
from .variant import with_largest_group
from .view import View

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context
    from .._runtime.programs import Kernel

_DIGITS = 256
_SHORT_ROW = 32
"""Longer rows are also few enough in a tile for one digit to number them."""
_SHORT_ROWS_TILE = 1024
_CPU_TILE = 4096
_CPU_PIECE = 1 << 17
_PASS_COST = 512
"""Lane-cycles to rank an element by one byte, or to compare it with a short row."""
_WORDS = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}


class Request(NamedTuple):
    dtype: DType
    """Any but a complex one."""
    rows: int
    length: int
    descending: bool
    wants_values: bool
    wants_indices: bool


class _Work(NamedTuple):
    """The struct `Work` of the kernels."""

    first_group: int
    flip: int
    infinity: int
    size: int
    length: int
    tile: int = 0
    tiles: int = 0
    shift: int = 0
    source_offset: int = 0
    has_indices: bool = False
    stores_values: bool = False
    index_bytes: int = 0


_FIELDS = struct.Struct(f"{len(_Work._fields)}Q")


class _Tiled(NamedTuple):
    """A kernel whose groups each take a tile."""

    context: Context
    kernel: Kernel
    group_size: int
    capacity: int
    element_cost: int

    def run(self, groups: int, work: _Work, *buffers: Buffer) -> None:
        fields = _FIELDS.pack(*work)
        context, kernel, size = self.context, self.kernel, self.group_size
        step = watchdog.groups_at_once(context.capabilities, groups, work.tile * self.element_cost)
        if step == groups:
            return kernel.launch((groups * size,), (size,), (fields, *buffers))
        slices = range(0, groups, step)
        watchdog.launch_in_slices(context, kernel, slices, size, fields, lambda f: (f, *buffers))


def run(context: Context, request: Request, source: Buffer, offset: int) -> tuple[Buffer, Buffer]:
    """New buffers of the sorted values and of their int64 indices. One not wanted is a dummy."""
    itemsize, length = request.dtype.itemsize, request.length
    work = _Work(
        0,
        *_key_rule(request.dtype, request.descending),
        size=request.rows * length,
        length=length,
        source_offset=offset,
        stores_values=request.wants_values,
        index_bytes=8 * request.wants_indices,
    )
    if length <= _CPU_TILE:  # No tile is larger.
        kernel = _kernel(context, "short_rows" if length <= _SHORT_ROW else "tile", itemsize)
        if length <= kernel.capacity:
            tile = kernel.capacity // length * length
            results = _allocate(context, work, itemsize)
            kernel.run(ceil_div(work.size, tile), work._replace(tile=tile), source, *results)
            return results
    return _sort_long_rows(context, request, work, source)


def _sort_long_rows(
    context: Context, request: Request, last: _Work, source: Buffer
) -> tuple[Buffer, Buffer]:
    itemsize, index_bytes = request.dtype.itemsize, _index_bytes(request.length)
    count, scatter = (
        _kernel(context, each, itemsize, index_bytes) for each in ("count", "scatter")
    )
    tile = _CPU_PIECE if context.capabilities.cpu_kernels else scatter.capacity
    last = last._replace(tile=tile, tiles=ceil_div(request.length, tile))
    between = last._replace(stores_values=True, index_bytes=index_bytes * request.wants_indices)
    groups = request.rows * last.tiles
    over_tiles = scan.Scan("add", Box(request.rows, last.tiles, _DIGITS))
    load_count = loading((np.dtype(f"u{index_bytes}"),))
    every_count = View((groups * _DIGITS,), (1,), 0)

    places = source  # The first pass does not read it.
    for byte in range(itemsize):
        work = last if byte == itemsize - 1 else between
        if byte:
            work = work._replace(shift=8 * byte, source_offset=0, has_indices=request.wants_indices)
        counts = context.allocate(groups * _DIGITS * index_bytes)
        count.run(groups, work, source, counts)
        if work.tiles > 1:
            loads = Expression(load_count, [every_count], [counts], [])
            counts = scan.run(over_tiles, Walk(context, loads, every_count.shape, (0,)))
        results = _allocate(context, work, itemsize)
        scatter.run(groups, work, source, places, counts, *results)
        source, places = results
    return source, places


def _index_bytes(length: int) -> int:
    return 4 if length < 1 << 32 else 8


def _allocate(context: Context, work: _Work, itemsize: int) -> tuple[Buffer, Buffer]:
    return (
        context.allocate(work.size * itemsize * work.stores_values),
        context.allocate(work.size * work.index_bytes),
    )


@functools.cache
def _key_rule(dtype: DType, descending: bool) -> tuple[int, int]:
    """The `flip` and `infinity` from which `key_of` makes an unsigned key."""
    sign = 1 << (8 * dtype.itemsize - 1)
    if dtype.kind == "f":
        return sign * descending, int(np.array(np.inf, dtype).view(f"u{dtype.itemsize}"))
    return (sign * (dtype.kind == "i")) ^ ((2 * sign - 1) * descending), 0


@functools.lru_cache(maxsize=256)
def _kernel(context: Context, name: str, itemsize: int, index_bytes: int = 4) -> _Tiled:
    for_cpu = context.capabilities.cpu_kernels
    folder = "sort" if name == "short_rows" else "sort/cpu" if for_cpu else "sort/gpu"

    def per_item(group_size: int) -> int:
        if name == "short_rows":
            return _SHORT_ROWS_TILE // group_size
        return _CPU_TILE if for_cpu else 16 if itemsize <= 4 else 8

    def build(group_size: int) -> Kernel:
        sizes = {"GROUP_SIZE": group_size, "PER_ITEM": per_item(group_size)}
        types = {"WORD": _WORDS[itemsize], "INDEX": _WORDS[index_bytes]}
        return context.kernel(f"sort_{name}", [f"{folder}/{name}.cl"], {**types, **sizes})

    def describe(arguments: Sequence[Any]) -> tuple[str, int]:
        work = _Work(*_FIELDS.unpack(arguments[0]))
        more = work.stores_values * itemsize + work.has_indices * index_bytes + work.index_bytes
        return f"sort: {name.replace('_', ' ')}", work.size * (itemsize + more * (name != "count"))

    kernel, group_size = with_largest_group(context, build)
    passes = itemsize + 1 if name == "tile" else 1
    cost = passes * _PASS_COST + 2 * (itemsize + 8) * watchdog.BYTE_COST
    capacity = group_size * per_item(group_size)
    return _Tiled(context, kernel.described(describe), group_size, capacity, cost)
