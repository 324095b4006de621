"""Copies the part of a buffer that a view does not cover."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .types import ceil_div, word
from .view import View

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context
    from .._runtime.programs import Kernel

_MAX_RANK = 8
_ALWAYS_WORTH_IT = 1 << 16


class Launch(NamedTuple):
    kernel: Kernel
    global_size: tuple[int]
    local_size: tuple[int]
    region: bytes

    def run(self, destination: Buffer, source: Buffer) -> None:
        self.kernel.launch(self.global_size, self.local_size, (self.region, destination, source))


@functools.lru_cache(maxsize=256)
def plan(context: Context, region: View, length: int, itemsize: int) -> Launch | None:
    """The launch that copies those of `length` elements that are outside `region`.

    Where a plain copy of everything is needed or is faster, there is none.
    """
    pairs = [pair for pair in zip(region.strides, region.shape, strict=True) if pair[1] > 1]
    offset = region.offset + sum(min(0, stride * (size - 1)) for stride, size in pairs)
    axes: list[int] = []
    inside = span = 1
    for stride, size in sorted((abs(stride), size) for stride, size in pairs):
        if stride < span:
            return None  # The axes interleave.
        axes = [size, stride, stride - inside, *axes]
        inside *= size
        span += stride * (size - 1)
    outside = length - inside
    # Each element costs a division for each axis.
    if len(pairs) > _MAX_RANK or outside > max(_ALWAYS_WORTH_IT, length // 8):
        return None

    per_item, group = (256, 1) if context.capabilities.cpu_kernels else (1, 64)
    defines = {"WORD": word(itemsize), "MAX_RANK": _MAX_RANK, "PER_ITEM": per_item}
    kernel = context.kernel("copy_outside", ["elementwise/copy_outside.cl"], defines)
    kernel = kernel.described(lambda arguments: ("copy border", 2 * outside * itemsize))
    group = min(group, kernel.max_group_size)
    fields = [outside, offset, len(pairs), *axes] + [0] * (3 * _MAX_RANK - len(axes))
    items = ceil_div(outside, per_item * group) * group
    return Launch(kernel, (items,), (group,), np.array(fields, np.int64).tobytes())
