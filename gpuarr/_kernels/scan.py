"""Launches a scan of a formula; `cl/scan/common.cl` explains the scheme."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from . import formula as formulas
from .description import Reducing
from .formula import LOAD, Formula
from .fused import Launch, Variant, fused_kernel
from .geometry import Contiguous, Geometry, View, divisor_fields
from .reduction import Box
from .types import ceil_div, code

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context

CPU_RUN_LENGTH = 512
CPU_PART = 1 << 14
"""Elements for a work-item on a CPU."""
_CPU_ITEMS = 64
_GPU_ITEMS = 1 << 17
"""With this many independent scans, a GPU is busy without cutting them into parts."""
_GPU_LEAST_DEPTH = 64
_GPU_LONG_ROW = 512
_GPU_SHORT_ROW_BYTES = 1 << 14


class Scan(NamedTuple):
    function: str
    size: Box
    order: tuple[int, ...]
    """The axes of the views that make up `size`, outermost first."""
    gap: int = 0
    """Results to leave unset at the start of each scan."""
    in_sequence: bool = False
    """Combine the elements strictly one after another, however slow that is."""


def run(
    context: Context,
    scan: Scan,
    formula: Formula,
    arguments: Sequence[object],
    views: tuple[View | None, ...],
) -> Buffer:
    """Return a new buffer with the inclusive scan, in the order of `scan.size`."""
    find_totals, finish, totals = _plan(context, scan, formula, views)
    outer, length, inner = scan.size
    itemsize = formula.dtype.itemsize
    results = carries = context.allocate(outer * (length + scan.gap) * inner * itemsize)
    if find_totals is not None:
        carries = context.allocate(math.prod(totals) * itemsize)
        find_totals.run(carries, carries, *arguments)
        load, flat = formulas.leaf(LOAD, formula.dtype), Contiguous((math.prod(totals),))
        carries = run(context, Scan(scan.function, totals, (0,)), load, [carries], (flat,))
    finish.run(carries, results, *arguments)
    return results


def gpu_batch(formula: Formula) -> int:
    """How many elements an item of a GPU takes at once: about 64 bytes of each array."""
    moved = [formula.dtype, *(step.dtype for step in formula.inputs if step.name == LOAD)]
    widest = max(4, *(dtype.itemsize for dtype in moved))
    return min(64 // widest, 16 if len(formula.steps) <= 16 else 4)


@functools.lru_cache(maxsize=1024)
def _plan(
    context: Context, scan: Scan, formula: Formula, views: tuple[View | None, ...]
) -> tuple[Launch | None, Launch, Box]:
    """The launch that finds the parts' totals, the one that scans, and the shape of the totals."""
    size, batch = scan.size, gpu_batch(formula)
    outer, length, inner = size
    skeleton, room = (
        _skeleton(context, scan),
        _GPU_SHORT_ROW_BYTES // max(4, formula.dtype.itemsize),
    )
    options: dict[str, object] = {"COMBINE": f"{scan.function}_{code(formula.dtype)}"}
    options |= (
        {"RUN_LENGTH": CPU_RUN_LENGTH} if skeleton == "cpu" else {"BATCH": batch, "ROOM": room}
    )
    geometry = Geometry.of_inputs(views, scan.order, math.prod(size))
    file = f"scan/{skeleton}.cl"
    kernel = fused_kernel(
        context, Variant.of(context, file, "scan", formula, ("reduced",), geometry, options)
    )

    across, depth, scans_each = 1, length, 1
    if skeleton == "cpu":
        across, depth = ceil_div(inner, CPU_RUN_LENGTH), _cpu_depth(size)
        scans_each = max(1, CPU_PART // (length * inner))
    elif skeleton == "gpu_columns":
        across, depth = inner, max(_GPU_LEAST_DEPTH, ceil_div(math.prod(size), _GPU_ITEMS))
    elif skeleton == "gpu_rows":
        depth = kernel.group_size * batch
    else:
        scans_each = room // (length | 1)
    depth = length if scan.in_sequence else min(depth, length)
    if (turns := context.capabilities.most_loop_turns) and depth > turns * batch:
        raise ValueError(
            f"These values must be combined in turn, which {context.capabilities.name} cannot do "
            f"for more than {turns * batch:,}. Take them in parts, or use another device."
        )
    totals = Box(outer, ceil_div(length, depth) - 1, inner)

    def bind(only_totals: bool) -> Launch:
        parts = totals.reduced + (not only_totals)
        numbering = [field for count in (parts, across, length) for field in divisor_fields(count)]
        fields = (*size, depth, totals.reduced, scan.gap, only_totals, *numbering, scans_each)
        walkers = ceil_div(outer, scans_each) * parts * across
        groups = ceil_div(walkers, kernel.group_size if skeleton == "gpu_columns" else 1)
        written = math.prod(totals if only_totals else size) * formula.dtype.itemsize
        label = f"{'totals' if only_totals else 'scan'} by {scan.function}"
        return kernel.bind(geometry, fields, groups, Reducing(label, False, False, written))

    return bind(True) if totals.reduced else None, bind(False), totals


def _skeleton(context: Context, scan: Scan) -> str:
    if context.capabilities.cpu_kernels:
        return "cpu"
    if scan.size.inner > 1 or scan.in_sequence:
        return "gpu_columns"
    return "gpu_rows" if scan.size.reduced >= _GPU_LONG_ROW else "gpu_short_rows"


def _cpu_depth(size: Box) -> int:
    """The length of a part. Cutting costs a second pass, so it is done only to occupy all cores."""
    if size.outer * ceil_div(size.inner, CPU_RUN_LENGTH) >= _CPU_ITEMS:
        return size.reduced
    return max(CPU_RUN_LENGTH, CPU_PART // size.inner)
