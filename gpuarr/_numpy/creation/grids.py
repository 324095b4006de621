"""The objects that are indexed to make arrays: `mgrid`, `ogrid`, `r_` and `c_`."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.array import Array
from ..._core.operations import common_context
from ..._kernels.types import DType
from ..._runtime.device import context_for
from ..data_types.casting import result_type
from ..manipulation.joining import concat
from .arrays import array, asarray, empty
from .ranges import arange, linspace, single_number


class Span(NamedTuple):
    """A slice that stands for numbers. An imaginary step counts them, with `stop` among them."""

    start: Any
    stop: Any
    step: Any

    @classmethod
    def of(cls, part: object) -> Span:
        if not isinstance(part, slice) or part.stop is None:
            raise TypeError(f"expected a slice with an end, as in 0:10 or 0:1:50j, not {part!r}")
        start = 0 if part.start is None else part.start
        step = 1 if part.step is None else part.step
        return cls(*map(single_number, (start, part.stop, step)))

    @property
    def is_counted(self) -> bool:
        return isinstance(self.step, complex | np.complexfloating)

    @property
    def length(self) -> int:
        if self.is_counted:
            return int(abs(self.step))
        return math.ceil((self.stop - self.start) / self.step)  # type: ignore[no-any-return]

    def values(self, dtype: DType) -> Array:
        step = self.step
        if self.is_counted:
            step = 1 if self.length == 1 else (self.stop - self.start) / float(self.length - 1)
        return arange(self.length, dtype=dtype) * step + self.start  # type: ignore[no-any-return]


class Indexed:
    """A public object that is indexed, where a function would be called."""

    __module__ = "gpuarr"
    __iter__ = None  # Python would otherwise iterate by indexing with 0, 1, 2 and so on.

    def __init__(self, name: str, doc: str) -> None:
        self._name = name
        self.__doc__ = doc

    def __repr__(self) -> str:
        return f"gpuarr.{self._name}"

    def __reduce__(self) -> str:
        return self._name


class Grid(Indexed):
    """Takes one slice for each axis."""

    __module__ = "gpuarr"

    def __init__(self, name: str, *, sparse: bool, doc: str) -> None:
        super().__init__(name, doc)
        self.sparse = sparse

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, tuple | list):
            span = Span.of(key)
            return span.values(_common_dtype([span])) if span.is_counted else arange(*span)
        spans = [Span.of(part) for part in key]
        dtype = _common_dtype(spans)
        axes = tuple(
            span.values(dtype).reshape([-1 if d == axis else 1 for d in range(len(spans))])
            for axis, span in enumerate(spans)
        )
        if self.sparse:
            return axes
        grid = empty((len(spans), *(span.length for span in spans)), dtype)
        for axis, values in enumerate(axes):
            grid[axis] = values
        return grid


class Joiner(Indexed):
    """Takes the arrays, numbers and slices to join, perhaps after a directive such as `"0,2"`."""

    __module__ = "gpuarr"

    def __init__(self, name: str, *, directive: str, doc: str) -> None:
        super().__init__(name, doc)
        self._defaults = _parse_directive(directive, (0, 1, -1))

    def __getitem__(self, key: Any) -> Array:
        items = list(key) if isinstance(key, tuple) else [key]
        axis, rank, place = self._defaults
        if items and isinstance(items[0], str):
            axis, rank, place = _parse_directive(items.pop(0), self._defaults)
        if any(isinstance(item, str) for item in items):
            raise ValueError("special directives must be the first entry.")
        with common_context(items).device:
            parts = [_as_part(item, rank, place) for item in items]
            # Python's numbers stay numbers so far, since they do not widen an array's dtype.
            dtype = dtypes.chosen(None, result_type(False, *parts), context_for(None))
            return concat([array(part, dtype, copy=None, ndmin=rank) for part in parts], axis)


def _parse_directive(text: str, defaults: tuple[int, ...]) -> tuple[int, ...]:
    """The axis to join along, the least rank of a part, and the place of a part's own axes."""
    if text in ("r", "c"):
        raise TypeError(f"{text!r} asks for a matrix, which gpuarr lacks. Use '0,2' or c_[...].")
    try:
        given = [int(number) for number in text.split(",")][:3]
    except ValueError:
        raise ValueError(f"unknown special directive {text!r}") from None
    return (*given, *defaults[len(given) :])


def _as_part(item: Any, rank: int, place: int) -> Any:
    if type(item) in (bool, int, float, complex):
        return item
    if isinstance(item, slice):
        span = Span.of(item)
        item = linspace(span.start, span.stop, span.length) if span.is_counted else arange(*span)
    part = asarray(item)
    if (missing := rank - part.ndim) <= 0:
        return part
    before = place + missing + 1 if place < 0 else min(place, missing)
    return part.reshape((1,) * before + part.shape + (1,) * (missing - before))


def _common_dtype(spans: list[Span]) -> DType:
    numbers = [each for span in spans for each in (span.start, span.stop, abs(span.step))]
    return dtypes.chosen(None, np.result_type(0, *numbers), context_for(None))


mgrid = Grid(
    "mgrid",
    sparse=False,
    doc="`mgrid[0:4, 0:1:50j]` stacks each point's coordinates. An imaginary step counts points.",
)
ogrid = Grid("ogrid", sparse=True, doc="As `mgrid`, but one array for each axis, to broadcast.")
r_ = Joiner("r_", directive="0", doc="`r_[x, 0, 1:5]` joins arrays, numbers and ranges end to end.")
c_ = Joiner("c_", directive="-1,2,0", doc="As `r_`, but side by side, with vectors as columns.")
