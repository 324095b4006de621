"""Launches an elementwise formula. A copy is the formula that only loads."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import codegen
from .formula import LOAD, Formula
from .fused import FusedKernel, Launch, Variant, fused_kernel
from .geometry import Axis, Geometry, View
from .types import ceil_div, code, word

if TYPE_CHECKING:
    from .._runtime.context import Context

_CPU_TILE_AREA = 1 << 14
_CPU_TRANSPOSE_SIDE = 64
_GPU_TILE_AREA = 1 << 10
_GPU_STAGED_BYTES = 16
"""Per element, of all transposed inputs together: 24 KB of local memory."""
_WIDEST_LOAD = 16


@functools.lru_cache(maxsize=4096)
def plan(
    context: Context, formula: Formula, destination: View, views: tuple[View | None, ...]
) -> Launch:
    """The launch that stores `formula`. It takes the destination's buffer, then each input.

    Each input has a view, unless it is a scalar.
    """
    order = sorted(range(len(destination.shape)), key=lambda d: -abs(destination.strides[d]))
    geometry = Geometry.of([destination, *(view for view in views if view is not None)], order)
    loads = [each for each in codegen.inputs_of(formula) if each.kind == LOAD]
    geometry, transposed = _expose_transposition(geometry, loads)
    if context.capabilities.cpu_kernels:
        return _plan_cpu(context, formula, geometry, bool(transposed))
    if transposed:
        return _plan_gpu_transpose(context, formula, geometry, transposed)
    return _plan_gpu(context, formula, geometry, loads)


def _expose_transposition(
    geometry: Geometry, loads: Sequence[codegen.Input]
) -> tuple[Geometry, list[codegen.Input]]:
    """Find loads that are densest along an outer axis, and make that axis second to last."""
    *outer, inner = geometry.axes
    for position, axis in enumerate(outer):
        transposed = [
            each
            for each in loads
            if abs(axis.strides[each.view]) == 1 and abs(inner.strides[each.view]) > 1
        ]
        if transposed:
            del outer[position]
            return geometry._replace(axes=(*outer, axis, inner)), transposed
    return geometry, []


def _kernel(
    context: Context, file: str, formula: Formula, geometry: Geometry, options: dict[str, object]
) -> FusedKernel:
    variant = Variant.of(context, file, "elementwise", formula, ("stored",), geometry, options)
    return fused_kernel(context, variant)


def _bind_tiles(kernel: FusedKernel, geometry: Geometry, rows: int, columns: int) -> Launch:
    *outer, down, across = geometry.axes
    counts = ceil_div(down.size, rows), ceil_div(across.size, columns)
    groups = math.prod([*counts, *(axis.size for axis in outer)])
    return kernel.bind(geometry, (rows, columns, *counts), groups)


def _plan_cpu(context: Context, formula: Formula, geometry: Geometry, transposes: bool) -> Launch:
    if len(geometry.axes) == 1:
        geometry = geometry._replace(axes=(Axis(1, (0,) * len(geometry.offsets)), *geometry.axes))
    columns = min(geometry.axes[-1].size, _CPU_TRANSPOSE_SIDE if transposes else _CPU_TILE_AREA)
    kernel = _kernel(context, "elementwise/cpu.cl", formula, geometry, {})
    return _bind_tiles(kernel, geometry, _CPU_TILE_AREA // columns, columns)


def _plan_gpu(
    context: Context, formula: Formula, geometry: Geometry, loads: Sequence[codegen.Input]
) -> Launch:
    steps = geometry.steps
    options: dict[str, object] = {}
    per_item, is_aligned = 4, False
    if len(geometry.axes) == 1 and "ANY" not in steps:
        wide = [each for each in loads if steps[each.view] == 1]
        widest = max([formula.dtype.itemsize, *(each.dtype.itemsize for each in wide)])
        per_item = min(8, _WIDEST_LOAD // widest)
        is_aligned = all(geometry.offsets[v] % per_item == 0 for v in (0, *(w.view for w in wide)))
        options["WIDE_STORE"] = word(formula.dtype.itemsize, per_item)
        options["WIDE_LOADS(X)"] = codegen.listing(
            (each.name, code(each.dtype), each.view, word(each.dtype.itemsize, per_item))
            for each in wide
        )
    options["PER_ITEM"] = per_item
    kernel = _kernel(context, "elementwise/gpu.cl", formula, geometry, options)
    groups = ceil_div(geometry.count, kernel.group_size * per_item)
    return kernel.bind(geometry, (geometry.count, is_aligned), groups)


def _plan_gpu_transpose(
    context: Context, formula: Formula, geometry: Geometry, transposed: list[codegen.Input]
) -> Launch:
    while sum(each.dtype.itemsize for each in transposed) > _GPU_STAGED_BYTES:
        transposed.pop()
    staged = codegen.listing((each.name, code(each.dtype), each.view) for each in transposed)
    options: dict[str, object] = {"TILE_AREA": _GPU_TILE_AREA, "STAGED_LOADS(X)": staged}
    kernel = _kernel(context, "elementwise/gpu_transpose.cl", formula, geometry, options)

    # A square, unless one axis is too short to fill it.
    down, across = (1 << (axis.size - 1).bit_length() for axis in geometry.axes[-2:])
    side = 1 << (_GPU_TILE_AREA.bit_length() // 2)
    columns = min(across, max(side, _GPU_TILE_AREA // down))
    return _bind_tiles(kernel, geometry, _GPU_TILE_AREA // columns, columns)
