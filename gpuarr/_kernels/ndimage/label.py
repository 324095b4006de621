"""Launches the union-find of `cl/ndimage/label.cl`."""

from __future__ import annotations

import functools
import math
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..types import ceil_div
from ..variant import with_largest_group
from ..view import dense_strides

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context
    from ..._runtime.programs import Kernel

MOST_PIXELS = 2**31 - 2**20
_TILE_SHIFT = {False: 10, True: 19}
_COLUMN_SHIFT = {False: 5, True: 12}
"""The logarithms of a tile's pixels and of its usual width, on a GPU and on a CPU."""
_IN_PLANE = {(0, -1): 1, (-1, -1): 2, (-1, 0): 4, (-1, 1): 8}


def run(
    context: Context,
    image: Buffer,
    offset: int,
    shape: tuple[int, ...],
    neighbours: Sequence[Sequence[int]],
) -> tuple[Buffer, Buffer]:
    """The `leaders` and the `parents` of a boolean image in C order, with two axes or more.

    `neighbours` has the steps along each axis to those that come before a pixel.
    """
    is_cpu, (height, width) = context.capabilities.cpu_kernels, shape[-2:]
    tile_shift = _TILE_SHIFT[is_cpu]
    widest = max(_COLUMN_SHIFT[is_cpu], tile_shift - (height - 1).bit_length())
    column_shift = min(widest, (width - 1).bit_length())
    row_shift = tile_shift - column_shift
    down, across = ceil_div(height, 1 << row_shift), ceil_div(width, 1 << column_shift)
    in_plane = sum(_IN_PLANE[y, x] for *others, y, x in neighbours if not any(others))
    fields = *shape, row_shift, column_shift, down, across, len(neighbours), in_plane
    work = struct.pack(f"{len(fields)}i", *fields)

    pixels, groups = math.prod(shape), math.prod(shape[:-2]) * down * across
    leaders, parents = context.allocate(4 * pixels), context.allocate(4 * pixels)

    def launch(name: str, moved: int, *arguments: object) -> None:
        kernel, size = _kernel(context, name, len(shape))
        kernel = kernel.described(lambda _: (name.replace("_", " "), moved))
        kernel.launch((groups * size,), (size,), [work, *arguments, leaders, parents])

    launch("label_tiles", 9 * pixels, struct.pack("q", offset), image)
    if neighbours:
        table = b"".join(_neighbour(shape, steps) for steps in neighbours)
        launch("join_tiles", 4 * pixels * (len(shape) > 2), context.pass_in_buffer(table))
        launch("find_roots", 4 * pixels)
    return leaders, parents


def _neighbour(shape: tuple[int, ...], steps: Sequence[int]) -> bytes:
    strides = dense_strides(shape, tuple(range(len(shape))))
    offset = sum(step * stride for step, stride in zip(steps, strides, strict=True))
    edges = sum(1 << (2 * axis + (step > 0)) for axis, step in enumerate(steps) if step)
    return struct.pack("qQ", offset, edges)


@functools.lru_cache(maxsize=64)
def _kernel(context: Context, name: str, ndim: int) -> tuple[Kernel, int]:
    is_cpu = context.capabilities.cpu_kernels
    files = [f"ndimage/label_{'cpu' if is_cpu else 'gpu'}.cl"]
    defines = {"AXES": ndim, "TILE": 1 << _TILE_SHIFT[is_cpu]}
    return with_largest_group(
        context, lambda size: context.kernel(name, files, defines | {"GROUP_SIZE": size})
    )
