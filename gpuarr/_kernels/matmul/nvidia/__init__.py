"""Matrix products on NVIDIA's tensor cores; see docs/tensor-cores.md."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from ...._runtime import profile
from ...._runtime.errors import OutOfMemoryError
from ... import watchdog
from ...types import DType
from ..product import NO_SHIFTS, Buffers, Precision, Product, Shifts, shifted
from . import launch, pieces, self_check, variants

if TYPE_CHECKING:
    from ...._runtime.context import Context

_INSTEAD = "The portable kernel ran instead."


def try_multiply(
    context: Context, product: Product, buffers: Buffers, shifts: Shifts = NO_SHIFTS
) -> bool:
    """Launch `product` on tensor cores, or return False if the portable kernels should run it."""
    if context.capabilities.cuda_capability is None:
        return False
    is_transposed, shape, fields = _request(product)
    try:
        plan = _plan(context, product.dtype, product.precision, shape)
        if plan is None:
            return False
        if isinstance(plan, str):
            profile.record("note", plan)
            return False
        scratch = launch.allocate_scratch(context, plan)
    except OutOfMemoryError:
        profile.record("note", "No memory to pack the operands for the tensor cores. " + _INSTEAD)
        return False
    a, b, c = buffers
    if is_transposed:
        buffers, shifts = (b, a, c), (shifts[1], shifts[0], shifts[2])
    if plan.shape == shape:
        launch.run(plan, buffers, scratch, shifted(fields, 0, shifts))
    else:
        whole = product.transposed() if is_transposed else product
        pieces.run(context, plan, whole, buffers, scratch, shifts)
    return True


@functools.lru_cache(maxsize=1024)
def _request(product: Product) -> tuple[bool, variants.Shape, bytes]:
    """Whether the operands change places, and then the product's shape and operand fields."""
    is_transposed = abs(product.c.row_stride) < abs(product.c.column_stride)
    if is_transposed:
        product = product.transposed()  # The kernels write along rows.
    return is_transposed, launch.shape_of(product), launch.operand_fields(product)


@functools.lru_cache(maxsize=1024)
def _plan(
    context: Context, dtype: DType, precision: Precision, shape: variants.Shape
) -> launch.Plan | str | None:
    """The plan, or why the variant that suits cannot be used, or None if none suits.

    Under a watchdog, the plan may be for a piece of the product.
    """
    device = context.capabilities
    candidates = variants.offered(device.cuda_capability, dtype, precision)
    variant = variants.fastest(candidates, shape, device.compute_units)
    if variant is None:
        return None
    if watchdog.applies(device):
        if (piece := pieces.largest(device, variant, shape)) is None:
            return None
        shape = piece
    kernels = _checked_kernels(context, variant)
    return kernels if isinstance(kernels, str) else launch.make_plan(variant, kernels, shape)


@functools.cache
def _checked_kernels(context: Context, variant: variants.Variant) -> launch.Kernels | str:
    try:
        kernels = launch.build(context, variant)
        if self_check.agrees(context, variant, kernels):
            return kernels
        fault = "gave a wrong result in its self-check"
    except RuntimeError as error:  # A launch that the driver refuses, too.
        fault = f"cannot run here ({str(error).splitlines()[0]})"
    return f"The {variant.format} tensor-core kernel {fault}. {_INSTEAD}"
