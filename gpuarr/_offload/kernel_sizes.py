"""Checks the sizes of a user's launch. A driver's answer to a bad one can be a lost device."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from .._runtime.capabilities import Capabilities
    from .._runtime.context import Context
    from .._runtime.user_programs import UserKernel

Size: TypeAlias = tuple[int, ...]
SizeLike: TypeAlias = int | Sequence[int]

_LIMIT = 1 << 63


def as_size(given: Any, what: str, least: int) -> Size:
    if type(given) is int and least <= given < _LIMIT:
        return (given,)
    parts = given if isinstance(given, tuple | list) or np.ndim(given) else (given,)
    try:
        size = tuple(map(operator.index, parts))
    except TypeError:
        raise TypeError(f"{what} must be an integer or a tuple of them, not {given!r}") from None
    if not 1 <= len(size) <= 3 or min(size) < least or max(size) >= _LIMIT:
        raise ValueError(f"{what} must be one to three sizes of at least {least}, not {given!r}")
    return size


@functools.lru_cache(maxsize=1024)
def group_for(kernel: UserKernel, context: Context, grid: Size, given: Size | None) -> Size | None:
    """The local size to launch with, or None to let the driver choose."""
    device, required = context.capabilities, kernel.signature.required_group
    if given is None and not required:
        return None
    group = given or required[: len(grid)]
    if len(group) != len(grid):
        raise ValueError(f"local_size {group} and global_size {grid} differ in length.")
    if required and (*group, 1, 1)[:3] != required:
        raise ValueError(
            f"`{kernel.kernel.name}` declares reqd_work_group_size{required}, "
            f"so it cannot run in groups of {group}."
        )
    is_too_long = any(map(operator.gt, group, kernel.max_group_shape))
    if is_too_long or math.prod(group) > device.max_group_size:
        raise ValueError(
            f"local_size {group} is too large for {device.name}: a group has at most "
            f"{device.max_group_size} items, and at most {kernel.max_group_shape} along the axes."
        )
    if any(map(operator.mod, grid, group)):
        rounded = tuple(-(-total // part) * part for total, part in zip(grid, group, strict=True))
        raise ValueError(
            f"local_size {group} does not divide global_size {grid}. Round global_size up to "
            f"{rounded}, and let the kernel return early for the extra items."
        )
    return group


def check_local_memory(kernel: UserKernel, device: Capabilities, passed: int) -> None:
    # A kernel's own arrays are its compiler's business: NVIDIA's may exceed the reported limit.
    if passed and (total := passed + kernel.local_bytes) > device.local_memory:
        raise ValueError(
            f"`{kernel.kernel.name}` would use {total:,} bytes of local memory, and {device.name} "
            f"has {device.local_memory:,}. Pass a smaller LocalArray."
        )
