"""Filters that pick one of the pixels around each pixel, by its rank."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.array import Array
from ..._kernels.ndimage.window import Reducer, Reduction
from ..._kernels.types import DType, value_dtype
from . import arguments
from .arguments import as_real_image, axes_of, on_host, output_for
from .linear import box_filter
from .sliding import slide


def minimum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> Array:
    """The least of `size` pixels along `axis`."""
    return _extreme_of_line(False, input, size, axis, output, mode, cval, origin)


def maximum_filter1d(
    input: Any,
    size: int,
    axis: int = -1,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: int = 0,
) -> Array:
    """The greatest of `size` pixels along `axis`."""
    return _extreme_of_line(True, input, size, axis, output, mode, cval, origin)


def minimum_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The least pixel in a box of `size`, or under `footprint`."""
    return extreme(False, input, size, footprint, None, output, mode, cval, origin, axes)


def maximum_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The greatest pixel in a box of `size`, or under `footprint`."""
    return extreme(True, input, size, footprint, None, output, mode, cval, origin, axes)


def rank_filter(
    input: Any,
    rank: int,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The pixel at index `rank` among the sorted ones in a box of `size`, or under `footprint`."""
    rank = operator.index(rank)
    return _ranked(lambda _: rank, input, size, footprint, output, mode, cval, origin, axes)


def median_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """`rank_filter` for the middle pixel, or the higher of the two in the middle."""
    return _ranked(lambda n: n // 2, input, size, footprint, output, mode, cval, origin, axes)


def percentile_filter(
    input: Any,
    percentile: float,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """`rank_filter` for a rank in percent. A negative one counts from the top."""
    if not -100 <= percentile <= 100:
        raise RuntimeError(f"percentile must be from -100 to 100, not {percentile}")
    share = float(percentile) + 100 * (percentile < 0)

    def rank(count: int) -> int:
        return min(count - 1, int(count * share / 100))

    return _ranked(rank, input, size, footprint, output, mode, cval, origin, axes)


def extreme(
    is_maximum: bool,
    input: Any,
    size: Any,
    footprint: Any,
    structure: Any,
    output: Any,
    mode: Any,
    cval: Any,
    origin: Any,
    axes: Any,
) -> Array:
    """The maximum of the pixels plus `structure`, or the minimum of the pixels minus it."""
    image = as_real_image(input, footprint, structure, output)
    _warn_if_both(size, footprint)
    heights = None if structure is None else on_host(structure, np.float64)
    mask = None if footprint is None else on_host(footprint, bool)
    if mask is not None and not mask.any():
        raise ValueError("The footprint must have an element that is true")
    if heights is None and (mask is None or mask.all()):
        size = _given(size) if mask is None else mask.shape
        line_filter = maximum_filter1d if is_maximum else minimum_filter1d
        return box_filter(line_filter, image, size, output, mode, cval, origin, axes)

    mask = np.ones_like(heights, bool) if mask is None else mask
    if heights is not None and heights.shape != mask.shape:
        raise RuntimeError(f"structure has shape {heights.shape}, but footprint {mask.shape}")
    target, axes = output_for(output, image), axes_of(axes, image.ndim)
    mask, origins = arguments.spread(mask, origin, axes, image.ndim, "footprint")
    taps, fill = np.flatnonzero(mask), _converted(cval, image.dtype)
    window = arguments.window_of(mask.shape, origins, taps, mode, 0)._replace(fill=fill)
    how = Reduction(Reducer.EXTREME, value_dtype(image.dtype), target.dtype, is_maximum)
    if heights is not None and heights.any():
        added = heights.ravel()[taps] * (1 if is_maximum else -1)
        added[1:] = (
            _converted(added[1:], image.dtype) if image.dtype.kind == "f" else added[1:].astype(int)
        )
        working = arguments.working_dtype(image, target.dtype)
        how = Reduction(Reducer.RAISED_EXTREME, working, target.dtype, is_maximum, added)
    return target.deliver(slide(image, window, how))


def _extreme_of_line(
    is_maximum: bool,
    input: Any,
    size: int,
    axis: int,
    output: Any,
    mode: str,
    cval: Any,
    origin: int,
) -> Array:
    image, size = as_real_image(input, output), arguments.filter_size(size)
    target = output_for(output, image)
    window = arguments.line_window(image, axis, size, origin, np.arange(size), mode, cval)
    working = value_dtype(image.dtype)
    # Here SciPy compares with `cval` as it is, even if the image's dtype cannot hold it.
    is_rounded_anyway = working.kind == "f" and target.dtype == working
    if (
        "constant" in mode
        and not is_rounded_anyway
        and _converted(cval, working) != np.float64(cval)
    ):
        working = arguments.widest_float(image)
    how = Reduction(Reducer.EXTREME, working, target.dtype, is_maximum)
    return target.deliver(slide(image, window, how))


def _ranked(
    rank_among: Callable[[int], int],
    input: Any,
    size: Any,
    footprint: Any,
    output: Any,
    mode: Any,
    cval: Any,
    origin: Any,
    axes: Any,
) -> Array:
    image = as_real_image(input, footprint, output)
    _warn_if_both(size, footprint)
    axes = axes_of(axes, image.ndim)
    if footprint is None:
        footprint = np.ones(arguments.for_each(_given(size), len(axes), "size"), bool)
    mask, origins = arguments.spread(
        on_host(footprint, bool), origin, axes, image.ndim, "footprint"
    )
    taps = np.flatnonzero(mask)
    count, rank = len(taps), rank_among(len(taps))
    if not -count <= rank < count:
        raise RuntimeError(f"rank {rank} is not within a footprint of {count} elements")
    rank %= count
    if rank in (0, count - 1):
        if not isinstance(mode, str):
            modes = dict(zip(axes, arguments.for_each(mode, len(axes), "mode"), strict=True))
            mode = [modes.get(axis, "constant") for axis in range(image.ndim)]
        return extreme(rank > 0, image, None, mask, None, output, mode, cval, origins, None)
    target, fill = output_for(output, image), _converted(cval, image.dtype)
    window = arguments.window_of(mask.shape, origins, taps, mode, 0)._replace(fill=fill)
    how = Reduction(Reducer.SELECTION, value_dtype(image.dtype), target.dtype, rank)
    return target.deliver(slide(image, window, how))


def _converted(value: Any, dtype: DType) -> NDArray[Any]:
    """As a cast in C, for which a bool is a byte."""
    with np.errstate(all="ignore"):
        return (
            on_host(value, np.float64)
            .astype(np.uint8 if dtype.kind == "b" else dtype)
            .astype(dtype)
        )


def _given(size: Any) -> Any:
    if size is None:
        raise RuntimeError("A filter needs a size or a footprint")
    return size


def _warn_if_both(size: Any, footprint: Any) -> None:
    if size is not None and footprint is not None:
        arguments.warn("ignoring size because footprint is set")
