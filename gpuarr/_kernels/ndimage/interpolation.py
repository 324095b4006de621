"""Launches the evaluation of a spline; see `cl/ndimage/interpolate.cl`."""

from __future__ import annotations

import functools
import math
import struct
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..types import DType, ceil_div, code
from ..variant import with_largest_group
from ..view import View

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context
    from ..._runtime.programs import Kernel

CLIPPED, OVERLAPPED_WRAP = 5, 6
"""The modes that are no `Boundary`."""
_CPU_RUN = 1024
_GPU_WIDTH = 16
_INT32_LIMIT = 2**30


class Spline(NamedTuple):
    coefficients: Buffer
    view: View
    dtype: DType
    order: int
    axes: tuple[int, ...]
    """Those that are interpolated."""
    mode: int
    fill: float
    padding: int
    """Coefficients before the first pixel of each of those axes."""


class Affine(NamedTuple):
    """The point of a result is `matrix @ (index + before) + after`."""

    matrix: NDArray[np.float64]
    before: NDArray[np.float64]
    after: NDArray[np.float64]


class Points(NamedTuple):
    """A whole array in C order, whose first axis is the image's."""

    buffer: Buffer
    dtype: DType


def run(
    context: Context,
    spline: Spline,
    where: Affine | Points,
    shape: tuple[int, ...],
    working: DType,
    result: DType,
) -> Buffer:
    """A new buffer with the spline's values, in C order. `shape` has at least two axes."""
    device, view, total = context.capabilities, spline.view, math.prod(shape)
    coordinate = np.dtype(np.float64 if device.has_float64 else np.float32)
    reach = view.offset + sum(
        n * abs(step) for n, step in zip(view.shape, view.strides, strict=True)
    )
    is_small = max(reach, total, *view.shape) < _INT32_LIMIT and not device.cpu_kernels
    run_length = _CPU_RUN if device.cpu_kernels else 1
    defines: dict[str, object] = {
        "AXES": len(view.shape),
        "RESULT_AXES": len(shape),
        "ORDER": spline.order,
        "SPLINE_AXES": sum(1 << axis for axis in spline.axes),
        "TERMS": (spline.order + 1) ** len(spline.axes),
        "IMAGE": code(spline.dtype),
        "WORKING": code(working),
        "RESULT": code(result),
        "RESULT_IS_BOOL": result.kind == "b",
        "COORDINATE": code(coordinate),
        "INDEX": "int" if is_small else "long",
        "RUN": run_length,
    }
    if result.kind in "iu":
        limits = np.iinfo(result)
        highest = f"({code(result)}_t){limits.max}ul"
        defines |= {"HIGHEST": highest, "LOWEST": f"(-{highest} - 1)" if limits.min else 0}
    numbers: list[Any] = [[spline.fill]]
    buffers = [spline.coefficients]
    if isinstance(where, Points):
        defines["POINTS"] = code(where.dtype)
        buffers.append(where.buffer)
    else:
        numbers += where.before, where.after, where.matrix.ravel()
    kernel, group_size = _kernel(context, tuple(defines.items()))

    rows, width = total // shape[-1], shape[-1]
    wanted = max(_GPU_WIDTH, group_size // rows)
    shift = (min(group_size, wanted, width) - 1).bit_length()
    across = ceil_div(width, run_length << shift)
    fields = [view.offset, *view.shape, *view.strides, *shape, total]
    fields += spline.mode, spline.padding, across, shift
    results = context.allocate(total * result.itemsize)
    mapping = context.pass_in_buffer(np.concatenate(numbers).astype(coordinate).tobytes())
    moved = total * result.itemsize + math.prod(view.shape) * spline.dtype.itemsize
    kernel.described(lambda _: ("interpolate", moved)).launch(
        (across * ceil_div(rows, group_size >> shift) * group_size,),
        (group_size,),
        [struct.pack(f"{len(fields)}q", *fields), mapping, *buffers, results],
    )
    return results


@functools.lru_cache(maxsize=64)
def _kernel(context: Context, defines: tuple[tuple[str, object], ...]) -> tuple[Kernel, int]:
    def build(size: int) -> Kernel:
        sized = dict(defines, GROUP_SIZE=size)
        return context.kernel("interpolate", ["ndimage/interpolate.cl"], sized)

    return with_largest_group(context, build)
