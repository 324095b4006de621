"""Launches the factorisations of stacks of small matrices; see `cl/linalg/team.cl`."""

from __future__ import annotations

import functools
import struct
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import watchdog
from ..types import DType, ceil_div, code
from ..variant import with_largest_group

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context
    from ..._runtime.programs import Kernel

_CPU_PANEL, _GPU_PANEL = 128, 32
_GPU_ROW = 32
"""Items along a row, whose accesses coalesce."""
_UPDATES_PER_CPU_ITEM = 1 << 15


class Stack(NamedTuple):
    """`matrices` square matrices of side `size`. Neither number is 0."""

    context: Context
    dtype: DType
    matrices: int
    size: int


class Strided(NamedTuple):
    """An input with the stack as its first axis. The numbers count elements."""

    buffer: Buffer
    offset: int
    strides: tuple[int, ...]


def lu(stack: Stack, data: Buffer) -> tuple[Buffer, Buffer]:
    """Factor `data` in place. Returns the int32 orders of the rows, and their int8 signs."""
    orders = stack.context.allocate(4 * stack.matrices * stack.size)
    signs = stack.context.allocate(stack.matrices)
    _launch("lu", stack, stack.matrices, (stack.size, stack.size), data, orders, signs)
    return orders, signs


def substitute(stack: Stack, factors: Buffer, orders: Buffer, b: Strided, columns: int) -> Buffer:
    """The solutions, in C order, for the results of `lu`."""
    context, dtype, matrices, size = stack
    width = min(columns, _CPU_PANEL if context.capabilities.cpu_kernels else _GPU_PANEL)
    panels = ceil_div(columns, width)
    sides = _pack(columns, width, panels, b.offset, *b.strides)
    x = context.allocate(matrices * size * columns * dtype.itemsize)
    arguments = sides, factors, orders, b.buffer, x
    _launch("substitute", stack, matrices * panels, (size, width), *arguments)
    return x


def cholesky(stack: Stack, data: Buffer) -> Buffer:
    """Factor `data` in place. Returns a bool for each matrix: whether it was definite."""
    are_definite = stack.context.allocate(stack.matrices)
    _launch("cholesky", stack, stack.matrices, (stack.size, stack.size), data, are_definite)
    return are_definite


def determinant(
    stack: Stack, diagonals: Strided, signs: Buffer, *, as_logarithm: bool
) -> tuple[Buffer, Buffer]:
    """The determinants and a dummy, or their signs and the logarithms of their sizes."""
    context, dtype, matrices, _ = stack
    values = context.allocate(matrices * dtype.itemsize)
    logarithms = context.allocate(matrices * np.finfo(dtype).dtype.itemsize * as_logarithm)
    where = _pack(diagonals.offset, *diagonals.strides, as_logarithm)
    arguments = where, diagonals.buffer, signs, values, logarithms
    _launch("determinant", stack, matrices, (1, 1), *arguments)
    return values, logarithms


def _launch(name: str, stack: Stack, tasks: int, shape: tuple[int, int], *more: object) -> None:
    """Each task takes `stack.size` steps over an array of `shape`."""
    context, dtype, _, size = stack
    kernel, group_size = _kernel(context, name, dtype)
    rows, columns = shape
    updates = size * rows * columns
    if context.capabilities.cpu_kernels:
        down = across = 1
        per_group = turns = ceil_div(_UPDATES_PER_CPU_ITEM, updates)
    else:
        across = min(_power_of_two_below(columns), _GPU_ROW, group_size)
        down = min(_power_of_two_below(ceil_div(rows, 2)), group_size // across)
        per_group, turns = group_size // (across * down), 1
    work, groups = _pack(0, tasks, turns, across, down, size), ceil_div(tasks, per_group)
    update_cost = watchdog.multiply_add_cost(dtype) + watchdog.access_cost(dtype, 1)
    step = watchdog.groups_at_once(context.capabilities, groups, per_group * updates * update_cost)
    if step == groups:
        return kernel.launch((groups * group_size,), (group_size,), (work, *more))
    slices = range(0, groups, step)
    watchdog.launch_in_slices(context, kernel, slices, group_size, work, lambda w: (w, *more))


def _power_of_two_below(number: int) -> int:
    return 1 << (number.bit_length() - 1)


def _pack(*fields: int) -> bytes:
    return struct.pack(f"{len(fields)}q", *fields)


@functools.lru_cache(maxsize=256)
def _kernel(context: Context, name: str, dtype: DType) -> tuple[Kernel, int]:
    files = [f"math/dtypes/{code(dtype)}.cl", f"linalg/{name}.cl"]
    types = {
        "ELEMENT": code(dtype),
        "PART": code(np.finfo(dtype).dtype),
        "IS_COMPLEX": dtype.kind == "c",
    }
    return with_largest_group(
        context, lambda size: context.kernel(f"linalg_{name}", files, {**types, "GROUP_SIZE": size})
    )
