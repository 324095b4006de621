"""Keeps each launch far below the 2 s after which a system resets a GPU that drives a display.

Work is estimated in *lane-cycles*: the time of one of the device's arithmetic units at 1 GHz. The
estimates are those of the slowest hardware, so a launch usually takes a fraction of its allowance.
Nothing is timed, so the cuts are the same in every run.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from .._runtime import interrupts
from .._runtime.capabilities import Capabilities
from .types import DType

if TYPE_CHECKING:
    from .._runtime.context import Context
    from .._runtime.programs import Kernel

CYCLES = 500_000_000
"""The allowance of a launch: half a second."""
BYTE_COST = 20
"""10 GB/s on an integrated GPU with 200 lanes."""
_GROUP_LANES = 64
"""A group cannot leave its compute unit, however idle the others are."""
_SECTOR_BYTES = 32
_FIRST_GROUP = struct.Struct("q")


def applies(device: Capabilities) -> bool:
    return device.has_watchdog and not device.cpu_kernels


def multiply_add_cost(dtype: DType) -> int:
    """Consumer GPUs run float64, and multiply integers, at down to 1/64 of their peak."""
    is_fast = dtype.char in "efF"
    return (8 if is_fast else 64) * (4 if dtype.kind == "c" else 1)


def access_cost(dtype: DType, *strides: int) -> int:
    """Of one element. Unless some stride makes neighbours adjacent, each takes a whole sector."""
    return BYTE_COST * (dtype.itemsize if 1 in map(abs, strides) else _SECTOR_BYTES)


def launch_allowance(device: Capabilities) -> int:
    return CYCLES * device.lanes


def group_allowance(device: Capabilities, group_size: int) -> int:
    return CYCLES * min(group_size, _GROUP_LANES, device.lanes)


def groups_at_once(device: Capabilities, groups: int, group_cost: int) -> int:
    """How many of `groups` one launch may have."""
    most = launch_allowance(device) // max(1, group_cost)
    if most >= groups or not applies(device):
        return groups
    # Whole waves leave no compute unit idle at the end of a launch.
    waves = (4 * device.compute_units, device.compute_units)
    return next((most - most % wave for wave in waves if most >= wave), max(1, most))


def launch_in_slices(
    context: Context,
    kernel: Kernel,
    groups: range,
    group_size: int,
    request: bytes,
    arguments: Callable[[bytes], Sequence[object]],
) -> None:
    """Launch `groups.step` groups at a time. `request` is a struct that starts with `first_group`.

    Each group does what it would in a single launch, so the result is the same to the bit.
    """
    with interrupts.deferred():  # The kernel may be writing in place.
        for first in groups:
            count = min(groups.step, groups.stop - first)
            moved = _FIRST_GROUP.pack(first) + request[_FIRST_GROUP.size :]
            share = kernel.with_share(count / groups.stop)
            share.launch((count * group_size,), (group_size,), arguments(moved))
            context.flush()  # The watchdog times a batch, in which a driver may put many launches.
