"""Cuts an image into the tiles that a filter's groups stage; see `cl/ndimage/tiles.cl`."""

from __future__ import annotations

import functools
import itertools
import math
from typing import NamedTuple

from ..types import ceil_div

_MOST_CHANNELS = 16
_ROW_COST = {False: 8, True: 48}
"""What starting a row costs, in elements: part of a sector on a GPU, and a loop on a CPU."""
_LEAST_GPU_TILE = 256
_CACHE_LINE = 16


class Axis(NamedTuple):
    size: int
    results: int
    window: int
    first: int

    @property
    def is_filtered(self) -> bool:
        return self.window > 1 or self.first != 0 or self.results != self.size


class Room(NamedTuple):
    """What a group has."""

    values: int
    """That it can stage."""
    batch: int
    """The results that it computes at once. On a CPU they are in one row."""
    is_cpu: bool


class Tiling(NamedTuple):
    axes: tuple[Axis, ...]
    """Three, with the channels counted into the last."""
    channels: int
    shifts: tuple[int, ...]
    staged: tuple[int, ...]
    pitch: int
    tiles: tuple[int, ...]
    groups: int
    strides: tuple[int, ...]
    """In the staged tile, of each axis of the window as it was given."""


@functools.lru_cache(maxsize=256)
def tiling_for(given: tuple[Axis, ...], room: Room) -> Tiling | None:
    """None if the window has too many axes, or is too large."""
    merged, places = _merged(given)
    channels = 1
    if len(merged) > 1 and not merged[-1].is_filtered and merged[-1].size <= _MOST_CHANNELS:
        channels = merged.pop().size
        size, count, window, first = merged[-1]
        reach = (window - 1) * channels + 1
        merged[-1] = Axis(size * channels, count * channels, reach, first * channels)
    images, outer = merged[:-3], len(merged) - 3
    if any(axis.is_filtered for axis in images):
        return None
    axes = (*[Axis(1, 1, 1, 0)] * -outer, *merged[-3:])
    shifts = _best_shifts(axes, room)
    if shifts is None:
        return None
    staged, pitch = _staged(axes, shifts, room)
    tiles = tuple(ceil_div(axis.results, 1 << s) for axis, s in zip(axes, shifts, strict=True))
    steps = {0: staged[1] * pitch, 1: pitch, 2: channels}
    strides = tuple(steps.get(place - outer, 0) for place in places)
    groups = math.prod(tiles) * math.prod(axis.size for axis in images)
    return Tiling(axes, channels, shifts, staged, pitch, tiles, groups, strides)


def _merged(given: tuple[Axis, ...]) -> tuple[list[Axis], list[int]]:
    """The axes with unfiltered neighbours joined, and the place among them of each given one."""
    merged: list[Axis] = []
    places = []
    for axis in given:
        if merged and not (axis.is_filtered or merged[-1].is_filtered):
            size = merged[-1].size * axis.size
            merged[-1] = Axis(size, size, 1, 0)
        else:
            merged.append(axis)
        places.append(len(merged) - 1)
    return merged, places


def _staged(
    axes: tuple[Axis, ...], shifts: tuple[int, ...], room: Room
) -> tuple[tuple[int, ...], int]:
    """The shape of a tile with its halo, and the pitch of its rows."""
    staged = tuple((1 << s) + axis.window - 1 for axis, s in zip(axes, shifts, strict=True))
    if not room.is_cpu:
        return staged, staged[2]
    # An odd number of cache lines spreads the rows of a window over the sets of the cache.
    return staged, (ceil_div(staged[2], _CACHE_LINE) | 1) * _CACHE_LINE


def _best_shifts(axes: tuple[Axis, ...], room: Room) -> tuple[int, ...] | None:
    """The tile, in powers of two, with which the whole image takes the least work."""
    most = room.values.bit_length() - 1
    choices = [range(min(most, (axis.results - 1).bit_length()) + 1) for axis in axes]
    taps = math.prod(axis.window for axis in axes)
    least = 1 if room.is_cpu else min(_LEAST_GPU_TILE, math.prod(axis.results for axis in axes))
    best, best_cost = None, math.inf
    for shifts in itertools.product(*choices):
        if sum(shifts) > most or 1 << sum(shifts) < least:
            continue
        (planes, rows, width), pitch = _staged(axes, shifts, room)
        if planes * rows * pitch > room.values:
            continue
        if room.is_cpu:
            computed = max(room.batch, 1 << shifts[2]) << (shifts[0] + shifts[1])
        else:  # Rows that are narrower than a warp collide in the banks of local memory.
            computed = max(room.batch, 1 << sum(shifts)) * (1 + (shifts[2] < 5))
        staging = planes * rows * (width + _ROW_COST[room.is_cpu])
        tiles = math.prod(ceil_div(a.results, 1 << s) for a, s in zip(axes, shifts, strict=True))
        cost = tiles * (8 * staging + taps * computed)
        if cost < best_cost:
            best, best_cost = shifts, cost
    return best
