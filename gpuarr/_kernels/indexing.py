"""Launches the skeletons in `cl/indexing`, whose formulas say where each result goes.

A formula's outputs are a value and an index; for a tally, only the index. It is walked in C order.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .description import Reducing
from .formula import Formula
from .fused import FusedKernel, Launch, Variant, fused_kernel
from .geometry import Geometry, View
from .scan import CPU_PART, CPU_RUN_LENGTH, gpu_batch
from .types import ceil_div, code

if TYPE_CHECKING:
    from .._runtime.context import Context

UPDATE_CHUNK = 1024
_TALLY_SLOTS = 4096
_TALLY_PARTS_PER_UNIT = 8
_LARGEST_TALLY_PART = 1 << 30
"""Keeps the counts of a part within 32 bits."""
_VALUE_AND_INDEX = ("reduced", "index")


class Walk(NamedTuple):
    """A formula, the views of its inputs, and the elements that they all have."""

    context: Context
    formula: Formula
    views: tuple[View | None, ...]
    ndim: int
    size: int


@functools.lru_cache(maxsize=1024)
def plan_compaction(walk: Walk) -> tuple[Launch, int]:
    """The launch for both passes, and its number of parts."""
    kernel, geometry, depth = _prepare(walk, "compact", _VALUE_AND_INDEX)
    return _bind(kernel, geometry, depth, "compact"), ceil_div(walk.size, depth)


@functools.lru_cache(maxsize=1024)
def plan_scatter(walk: Walk, in_order: bool = False, keeps_largest: bool = False) -> Launch:
    """`in_order` is for the CPU kernels alone, and `keeps_largest` for the others."""
    options = {"KEEPS_LARGEST": keeps_largest}
    kernel, geometry, depth = _prepare(walk, "scatter", _VALUE_AND_INDEX, options)
    written = walk.size * walk.formula.dtype.itemsize
    return _bind(kernel, geometry, walk.size if in_order else depth, "scatter", written)


@functools.lru_cache(maxsize=1024)
def plan_tally(walk: Walk, bins: int) -> tuple[Launch, np.int64, np.int32]:
    """The launch, and its first two arguments."""
    capabilities = walk.context.capabilities
    kernel, geometry, least = _prepare(walk, "tally", ("index",), {"SLOTS": _TALLY_SLOTS})
    spread = min((_TALLY_SLOTS // bins).bit_length() - 1, 2 if capabilities.cpu_kernels else 5)
    if capabilities.cpu_kernels and spread < 0:
        depth = walk.size
    else:
        parts = capabilities.compute_units * _TALLY_PARTS_PER_UNIT
        depth = min(_LARGEST_TALLY_PART, ceil_div(walk.size, parts * least) * least)
    return _bind(kernel, geometry, depth, "tally", 8 * bins), np.int64(bins), np.int32(spread)


@functools.lru_cache(maxsize=1024)
def plan_update(walk: Walk, has_totals: bool) -> Launch:
    """See `cl/indexing/update.cl`. The formula's one output is the new value."""
    context, formula = walk.context, walk.formula
    options: dict[str, object] = {}
    if has_totals:
        options = {"CHUNK": UPDATE_CHUNK, "OPERAND": code(formula.inputs[1].dtype)}
    kernel, geometry = _build(walk, "indexing/update.cl", "update", ("stored",), options)
    depth = walk.size if context.capabilities.cpu_kernels else kernel.group_size
    return _bind(kernel, geometry, depth, "at", walk.size * formula.dtype.itemsize)


def _prepare(
    walk: Walk, name: str, roles: tuple[str, ...], options: Mapping[str, int] | None = None
) -> tuple[FusedKernel, Geometry, int]:
    """The device's form of a skeleton, and the usual number of elements in a part."""
    if walk.context.capabilities.cpu_kernels:
        defines: dict[str, object] = {**(options or {}), "RUN_LENGTH": CPU_RUN_LENGTH}
        return *_build(walk, f"indexing/{name}_cpu.cl", name, roles, defines), CPU_PART
    batch = gpu_batch(walk.formula)
    defines = {**(options or {}), "BATCH": batch}
    kernel, geometry = _build(walk, f"indexing/{name}_gpu.cl", name, roles, defines)
    return kernel, geometry, kernel.group_size * batch


def _build(
    walk: Walk, file: str, name: str, roles: tuple[str, ...], options: dict[str, object]
) -> tuple[FusedKernel, Geometry]:
    geometry = Geometry.of_inputs(walk.views, range(walk.ndim), walk.size)
    variant = Variant.of(walk.context, file, name, walk.formula, roles, geometry, options)
    return fused_kernel(walk.context, variant), geometry


def _bind(
    kernel: FusedKernel, geometry: Geometry, depth: int, label: str, written: int = 0
) -> Launch:
    count = geometry.count
    description = Reducing(label, False, False, written)
    return kernel.bind(geometry, (count, depth), ceil_div(count, depth), description)
