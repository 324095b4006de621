"""Launches a reduction of a formula; `cl/reduction/common.cl` explains the scheme."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import formula as formulas
from .description import Reducing
from .formula import LOAD, Formula
from .fused import Launch, Variant, fused_kernel
from .geometry import Contiguous, Geometry, View, divisor_fields
from .types import DType, ceil_div, code, value_dtype

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context

_MAX_DEPTH = 128
"""No accumulator adds more terms than this in a row, which keeps float32 sums accurate."""
_CPU_LANES = 1024
_CPU_REDUCED_LANES = 256
_GPU_GROUPS = 8192
"""Enough groups to hide the last, partly filled wave, and few enough for a quick second pass."""


class Box(NamedTuple):
    outer: int
    reduced: int
    inner: int


class Reduction(NamedTuple):
    function: str
    """What merges two values; with `finds_index`, the comparison that a better value wins."""
    finds_index: bool
    size: Box
    order: tuple[int, ...]
    """The axes of the views that make up `size`, outermost first."""


class _Pass(NamedTuple):
    launch: Launch
    identity: np.generic
    result_bytes: tuple[int, ...]
    """Of the values and, if there are any, the indices."""


def run(
    context: Context,
    reduction: Reduction,
    formula: Formula,
    arguments: Sequence[object],
    views: tuple[View | None, ...],
    stored: View | None = None,
) -> Buffer:
    """Return a new buffer of the (outer, inner) results: values, or indices if it finds those.

    The formula's outputs are the value to store, if `stored` is given; the value to reduce; and
    its index, if one is to be found. `arguments` starts with the buffer for `stored`.
    """
    for launch, neutral, result_bytes in _plan(context, reduction, formula, views, stored):
        results = [context.allocate(size) for size in result_bytes]
        launch.run(neutral, *results, *arguments)
        arguments = results
    return arguments[-1]


@functools.lru_cache(maxsize=1024)
def _plan(
    context: Context,
    reduction: Reduction,
    formula: Formula,
    views: tuple[View | None, ...],
    stored: View | None,
) -> tuple[_Pass, ...]:
    size = reduction.size
    if stored is None:
        geometry = Geometry.of_inputs(views, reduction.order, math.prod(size))
    else:
        geometry = Geometry.of([stored, *filter(None, views)], reduction.order)

    roles = ("stored",) * (stored is not None) + ("reduced",) + ("index",) * reduction.finds_index
    dtypes = [formula.steps[output].dtype for output in formula.outputs[stored is not None :]]
    function = f"{reduction.function}_{code(dtypes[0])}"
    options: dict[str, object] = {"BEATS" if reduction.finds_index else "COMBINE": function}
    for_cpu = context.capabilities.cpu_kernels
    if for_cpu:
        file, options["LANES"] = "reduction/cpu.cl", _CPU_LANES
    else:
        file, options["UNROLL"] = "reduction/gpu.cl", _unroll(formula)
    variant = Variant.of(context, file, "reduce", formula, roles, geometry, options)
    kernel = fused_kernel(context, variant)

    if for_cpu:
        lanes, depth = _cpu_lanes(size)
    else:
        lanes, depth = _gpu_lanes(size, kernel.group_size, dtypes[0].itemsize)
    groups = Box(
        ceil_div(size.outer, lanes.outer),
        ceil_div(size.reduced, lanes.reduced * depth),
        ceil_div(size.inner, lanes.inner),
    )
    partials = size._replace(reduced=groups.reduced)
    numbering = [field for count in (*lanes[1:], *groups[1:]) for field in divisor_fields(count)]
    result_bytes = tuple(math.prod(partials) * dtype.itemsize for dtype in dtypes)
    merges_parts = isinstance(views[0], Contiguous)
    reducing = Reducing(reduction.function, stored is not None, merges_parts, sum(result_bytes))
    this = _Pass(
        kernel.bind(geometry, (*size, *lanes, *numbering, depth), math.prod(groups), reducing),
        identity(reduction.function, dtypes[0]),
        result_bytes,
    )
    if partials.reduced == 1:
        return (this,)
    loads = formulas.join(*((formulas.leaf(LOAD, d), (slot,)) for slot, d in enumerate(dtypes)))
    flat = (Contiguous((math.prod(partials),)),) * len(dtypes)
    return (this, *_plan(context, reduction._replace(size=partials, order=(0,)), loads, flat, None))


def _unroll(formula: Formula) -> int:
    loaded = sum(step.dtype.itemsize for step in formula.inputs if step.name == LOAD)
    if loaded <= 8 and len(formula.steps) <= 16:
        return 16 if loaded <= 4 else 8
    return 4 if loaded <= 32 else 2


def _cpu_lanes(size: Box) -> tuple[Box, int]:
    """Lanes whose box is a range of consecutive elements, and the depth."""
    slab = size.reduced * size.inner
    if slab <= _CPU_REDUCED_LANES:
        return Box(_CPU_LANES // slab, size.reduced, size.inner), 1
    if size.inner <= _CPU_REDUCED_LANES:
        return Box(1, _CPU_REDUCED_LANES // size.inner, size.inner), _MAX_DEPTH
    return Box(1, 1, min(size.inner, _CPU_LANES)), _MAX_DEPTH


def _gpu_lanes(size: Box, group_size: int, itemsize: int) -> tuple[Box, int]:
    """Lanes that read neighbouring elements and have a few each, and the depth."""
    least_inner = min(size.inner if size.inner <= 64 else 32, group_size)
    reduced = max(1, min(size.reduced // 8, group_size // least_inner))
    if size.inner == 1:
        reduced = 1 << (reduced.bit_length() - 1)  # Leaves no item of the group idle.
    inner = min(size.inner, group_size // reduced)
    lanes = Box(group_size // (reduced * inner), reduced, inner)

    whole, least_depth = ceil_div(size.reduced, reduced), 32 if itemsize <= 4 else 16
    depth = min(
        _MAX_DEPTH, max(least_depth, math.prod(size) // (group_size * _GPU_GROUPS) // 16 * 16)
    )
    # A somewhat longer walk is cheaper than another pass.
    return lanes, whole if whole <= max(depth, _MAX_DEPTH // 2) else depth


def identity(function: str, dtype: DType) -> np.generic:
    """The value that changes no result of the function, which is named as NumPy's ufunc."""
    value = getattr(np, function).identity
    if value is None:
        lowest = function in ("maximum", "fmax", "greater")
        if dtype.kind == "b":
            value = not lowest
        elif dtype.kind in "iu":
            value = np.iinfo(dtype).min if lowest else np.iinfo(dtype).max
        else:
            value = math.nan if function in ("fmax", "fmin") else -math.inf if lowest else math.inf
            value = complex(value, value) if dtype.kind == "c" else value
    # A cast, since the identity of bitwise_and is -1 also for unsigned integers.
    return np.asarray(value).astype(value_dtype(dtype))[()]  # type: ignore[return-value]
