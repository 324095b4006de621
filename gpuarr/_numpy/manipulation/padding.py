"""`pad`. A thin border fuses. For any other, the array is copied and each axis filled in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.layout import named_order
from ..._core.lookup import counting
from ..._core.operations import as_array
from ..._core.periodic import Extension, extended
from ..creation.arrays import empty_like
from ..creation.ranges import arange
from ..indexing.selection import where
from ..indexing.taking import take
from ..math.elementwise import floor, rint
from ..statistics import quantiles
from ..statistics import reductions as statistics
from .joining import concat
from .shapes import flip, moveaxis

_Fill = Callable[[Array, Array, Any], None]
"""Fills a border from the core and the mode's option. Along axis 0 the border follows the core."""
_FOLDS = {"constant": "wrap", **{name: name for name in ("wrap", "edge", "reflect", "symmetric")}}
_THIN = 16


def pad(array: Any, pad_width: Any, mode: Any = "constant", **options: Any) -> Array:
    """Surround an array with a border.

    The modes are NumPy's: constant, edge, linear_ramp, maximum, mean, median, minimum, reflect,
    symmetric, wrap and empty. They take `constant_values`, `end_values`, `stat_length` and
    `reflect_type`. A function as the mode is called for each line, which is slow for many lines.
    """
    source = as_array(array)
    if callable(mode):
        return _by_function(source, _widths(pad_width, source.ndim), mode, options)
    mode, fill, option = _read_mode(mode, options)
    widths = _widths(pad_width, source.ndim)
    if (fused := _by_index_arithmetic(source, widths, mode, option)) is not None:
        return fused
    shape = [size + sum(width) for size, width in zip(source.shape, widths, strict=True)]
    result = empty_like(source, order="A", shape=shape)
    inside = [slice(start, start + n) for (start, _), n in zip(widths, source.shape, strict=True)]
    result[tuple(inside)] = source

    for axis, values in enumerate(_pairs(option, source.ndim)):
        if any(widths[axis]) and not source.shape[axis] and mode not in ("constant", "empty"):
            raise ValueError(
                f"can't extend empty axis {axis} using modes other than 'constant' or 'empty'"
            )
        # The borders of earlier axes are extended too, which fills the corners.
        lines = moveaxis(result[(..., *inside[axis + 1 :])], axis, 0)
        core = lines[inside[axis]]
        before, after = lines[: inside[axis].start], lines[inside[axis].stop :]
        if before.size:
            fill(flip(before, 0), flip(core, 0), values[0])
        if after.size:
            fill(after, core, values[1])
    return result


def _by_index_arithmetic(
    source: Array, widths: list[list[int]], mode: str, option: Any
) -> Array | None:
    """The result as an expression, if the border only repeats elements or is constant."""
    if (
        mode not in _FOLDS
        or not source.size
        or not source.ndim
        or (type(option) is str and option == "odd")
    ):
        return None
    extensions = []
    for axis, (size, (before, after)) in enumerate(zip(source.shape, widths, strict=True)):
        # A CPU takes a mirrored or repeated border one element at a time.
        widest = size if _FOLDS[mode] == "wrap" else min(size - (mode == "reflect"), _THIN)
        if max(before, after) > widest:
            return None
        fill: Any = None
        if mode == "constant" and type(option) is int and not option:
            fill = (source.dtype.type(0),) * 2
        elif mode == "constant":
            values = _pairs(option, source.ndim)[axis]
            first, last = (np.asarray(value).astype(source.dtype).flat[0] for value in values)
            fill = first, first if first.tobytes() == last.tobytes() else last
        if before or after:
            extensions.append(Extension(axis, -before, before + size + after, fill))
    order = named_order("A", source.ndim, layout_of(source))
    return extended(source, extensions, _FOLDS[mode], order) if extensions else None


def _by_function(
    source: Array, widths: list[list[int]], fill: Callable[..., object], options: dict[str, Any]
) -> Array:
    result = pad(source, widths) if widths else source.copy()
    for axis, width in enumerate(widths):
        lines = moveaxis(result, axis, -1)
        for index in np.ndindex(lines.shape[:-1]):
            fill(lines[index], tuple(width), axis, options)
    return result


def _read_mode(mode: Any, options: dict[str, Any]) -> tuple[str, _Fill, Any]:
    name = mode.strip().lower() if isinstance(mode, str) else mode
    if name not in _MODES:
        raise ValueError(f"mode {mode!r} is not supported; use one of {', '.join(_MODES)}")
    fill, keyword, default = _MODES[name]
    if unknown := sorted(set(options) - {keyword}):
        raise ValueError(f"unsupported keyword arguments for mode '{name}': {unknown}")
    value = options.get(keyword, default)
    if keyword == "reflect_type" and value not in ("even", "odd"):
        raise ValueError(f"reflect_type must be 'even' or 'odd', not {value!r}")
    return name, fill, value


def _widths(pad_width: Any, ndim: int) -> list[list[int]]:
    if type(pad_width) is int and 0 <= pad_width < 1 << 63:
        return [[pad_width, pad_width]] * ndim
    if isinstance(pad_width, dict):
        by_axis = [[0, 0]] * ndim
        for axis, width in pad_width.items():
            by_axis[axis] = _pairs(width, 1)[0]
        pad_width = by_axis
    if np.asarray(pad_width).dtype.kind not in "iu":
        raise TypeError("`pad_width` must be of integral type.")
    if (np.asarray(pad_width) < 0).any():
        raise ValueError("`pad_width` can't contain negative values")
    return _pairs(pad_width, ndim)


def _pairs(value: Any, ndim: int) -> list[list[Any]]:
    """An argument's values before and after each axis."""
    return np.broadcast_to(np.asarray(value), (ndim, 2)).tolist()  # type: ignore[no-any-return]


def _constant(border: Array, core: Array, value: Any) -> None:
    border[...] = np.asarray(value).astype(border.dtype)


def _edge(border: Array, core: Array, _: None) -> None:
    border[...] = core[-1:]


def _linear_ramp(border: Array, core: Array, end: Any) -> None:
    context, width = context_of(core), len(border)
    working = dtypes.chosen(None, np.result_type(core.dtype, np.float64), context)
    steps = arange(width - 1, -1, -1, device=core.device).reshape(-1, *[1] * (core.ndim - 1))
    ramp = steps.astype(working) * ((core[-1:].astype(working) - end) / width) + end
    border[...] = floor(ramp) if core.dtype.kind in "iu" else ramp


def _statistic(reduce: Callable[..., Array]) -> _Fill:
    def fill(border: Array, core: Array, length: int | None) -> None:
        if length is not None and length <= 0:
            raise ValueError(f"stat_length must be positive, not {length}")
        nearest = core if length is None else core[-round(length) :]
        value = reduce(nearest, axis=0, keepdims=True)
        border[...] = rint(value) if core.dtype.kind in "iu" and value.dtype.kind == "f" else value

    return fill


def _repeating(*period: slice) -> _Fill:
    """Continues the core with the given slices of it, over and over."""

    def fill(border: Array, core: Array, reflect_type: str | None) -> None:
        if len(core) == 1:
            return _edge(border, core, None)
        pieces = [core[each] for each in period]
        if reflect_type == "odd":  # Turned about one end and then the other, the core has risen.
            rise = 2 * core[-1:] - 2 * core[:1]
            pieces = [2 * core[-1:] - pieces[0], pieces[1] + rise]
        if len(border) > sum(map(len, pieces)):
            cycle, steps = concat(pieces), counting(core, (len(border),))
            values = take(cycle, steps, axis=0, mode="wrap")
            if reflect_type == "odd":
                turns = (steps // len(cycle)).reshape(-1, *[1] * (core.ndim - 1))
                values = where(turns == 0, values, values + turns.astype(rise.dtype) * rise)
            border[...] = values
            return
        for whole in pieces:
            piece = whole[: len(border)]
            border[: len(piece)] = piece
            border = border[len(piece) :]

    return fill


_MODES: dict[str, tuple[_Fill, str, Any]] = {
    "constant": (_constant, "constant_values", 0),
    "edge": (_edge, "", None),
    "linear_ramp": (_linear_ramp, "end_values", 0),
    "maximum": (_statistic(statistics.max), "stat_length", None),
    "mean": (_statistic(statistics.mean), "stat_length", None),
    "median": (_statistic(quantiles.median), "stat_length", None),
    "minimum": (_statistic(statistics.min), "stat_length", None),
    "reflect": (_repeating(slice(-2, None, -1), slice(1, None)), "reflect_type", "even"),
    "symmetric": (_repeating(slice(None, None, -1), slice(None)), "reflect_type", "even"),
    "wrap": (_repeating(slice(None)), "", None),
    "empty": (lambda *_: None, "", None),
}
"""For each mode, what fills a border, and the name and default of its option."""
