"""Launches a formula that reduces rows and uses the totals; see `cl/rows/common.cl`."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from . import fused
from .formula import Expression
from .geometry import Geometry
from .reduction import CPU_REDUCED_LANES, LONG_ROW, gpu_row_lanes
from .types import ceil_div
from .variant import Skeleton, usual_group_size
from .view import View

if TYPE_CHECKING:
    from .._runtime.capabilities import Capabilities
    from .._runtime.context import Buffer, Context

_LONGEST_FOR_EACH_ITEM = 32
_LONGEST_ON_A_CPU = 8192
_SHORTEST = 32
_FEW_ELEMENTS = 1 << 16
_CPU_ELEMENTS = 1 << 14


def suits(device: Capabilities, length: int, count: int) -> bool:
    """Whether rows of that length, among `count` elements, are worth reducing inside a formula.

    A row must fit one group, which adds it up in the same order as a plain reduction does. Many
    short rows are faster in a plain reduction, whose groups share them.
    """
    if length < 2 or (length < _SHORTEST and count > _FEW_ELEMENTS):
        return False
    if device.cpu_kernels:
        return length <= _LONGEST_ON_A_CPU
    return length <= usual_group_size(device) * _LONGEST_FOR_EACH_ITEM


def store(
    context: Context,
    expression: Expression,
    length: int,
    destination: View,
    order: tuple[int, ...],
    buffers: list[Buffer],
) -> bool:
    """As `elementwise.store`. The destination's last axis has the rows' `length`, or 1.

    Without a kernel for this, nothing happens and the answer is False.
    """
    formula, device = expression.formula, context.capabilities
    if device.cpu_kernels and (formula.has_two_speeds or formula.has_retries):
        return False  # The skeleton has only the slow form.
    skeleton, geometry = arrange(device, expression, length, destination, order, len(buffers))
    plan = fused.plan_for(context, skeleton, formula, geometry)
    if not plan.is_compiled(expression, geometry.count):
        return False
    fields: list[int] = []
    groups = add_fields(fields, device, geometry, length, destination, plan.group_size)
    if groups:
        plan.launch(expression, geometry, fields, groups, buffers, destination.offset)
    return groups > 0


def arrange(
    device: Capabilities,
    expression: Expression,
    length: int,
    destination: View,
    order: tuple[int, ...],
    outputs: int,
) -> tuple[Skeleton, Geometry]:
    last = len(order) - 1
    shape = (*destination.shape[:last], length)
    rows_first = (*[axis for axis in order if axis != last], last)
    geometry = Geometry(shape, rows_first, destination, expression.views)
    return _skeleton(
        device.cpu_kernels, outputs, length >= LONG_ROW and not device.cpu_kernels
    ), geometry


def add_fields(
    fields: list[int],
    device: Capabilities,
    geometry: Geometry,
    length: int,
    destination: View,
    group_size: int,
) -> int:
    """Append the rest of `Work`, and return the number of groups: 0 if one cannot hold a row."""
    rows = geometry.count // length
    if device.cpu_kernels:
        lanes, rows_each = min(length, CPU_REDUCED_LANES), max(1, _CPU_ELEMENTS // length)
    else:
        lanes = gpu_row_lanes(length, usual_group_size(device))
        rows_each = group_size // lanes
    fields.extend((rows, length, destination.shape[-1], lanes, rows_each))
    return ceil_div(rows, rows_each) if rows_each else 0


@functools.cache
def _skeleton(for_cpu: bool, outputs: int, is_long: bool) -> Skeleton:
    options: dict[str, object] = (
        {"LANES": CPU_REDUCED_LANES} if for_cpu else {"KEPT": 16 if is_long else 8}
    )
    file = "rows/cpu.cl" if for_cpu else "rows/gpu.cl"
    return Skeleton(file, "rows", ("stored",) * outputs, options)
