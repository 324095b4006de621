"""`mgrid` and `ogrid`, which turn slices into coordinates."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.array import Array
from ..._kernels.types import DType
from ..._runtime.device import context_for
from .arrays import empty
from .ranges import arange, single_number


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


class Grid:
    """Index it with one slice for each axis."""

    def __init__(self, name: str, *, sparse: bool, doc: str) -> None:
        self._name = name
        self.sparse = sparse
        self.__doc__ = doc

    def __repr__(self) -> str:
        return f"gpuarr.{self._name}"

    def __reduce__(self) -> str:
        return self._name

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


def _common_dtype(spans: list[Span]) -> DType:
    numbers = [each for span in spans for each in (span.start, span.stop, abs(span.step))]
    return dtypes.chosen(None, np.result_type(0, *numbers), context_for(None))


mgrid = Grid(
    "mgrid",
    sparse=False,
    doc="`mgrid[0:4, 0:1:50j]` stacks each point's coordinates. An imaginary step counts points.",
)
ogrid = Grid("ogrid", sparse=True, doc="As `mgrid`, but one array for each axis, to broadcast.")
