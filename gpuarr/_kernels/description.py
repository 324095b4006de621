"""What a profile says about a fused launch. None of it is worked out unless one is running."""

from __future__ import annotations

import functools
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from . import codegen
from .formula import CAST, INPUT_KINDS, LOAD, Formula
from .geometry import Geometry

_REDUCTIONS = {
    "add": "sum",
    "multiply": "prod",
    "maximum": "max",
    "minimum": "min",
    "logical_or": "any",
    "logical_and": "all",
    "greater": "argmax",
    "less": "argmin",
}


class Reducing(NamedTuple):
    """What a pass of a reduction does besides computing its formula."""

    function: str
    stores: bool
    merges_parts: bool
    result_bytes: int


class _Read(NamedTuple):
    position: int
    """Of the buffer among the kernel's arguments, counted from their end."""
    size: int
    low: int
    high: int


class Description:
    def __init__(self, formula: Formula, geometry: Geometry, reducing: Reducing | None) -> None:
        self._formula = formula
        self._geometry = geometry
        self._reducing = reducing

    def __call__(self, arguments: Sequence[object]) -> tuple[str, int]:
        """The label, and the bytes moved. Overlapping views, as in a stencil, count once."""
        by_buffer = defaultdict(list)
        for read in self._reads:
            by_buffer[id(arguments[read.position])].append(read)
        moved = self._bytes_written
        for reads in by_buffer.values():
            _, sizes, lows, highs = zip(*reads, strict=True)
            moved += min(sum(sizes), max(highs) - min(lows))
        return self._label, moved

    @functools.cached_property
    def _label(self) -> str:
        names = dict.fromkeys(step.name for step in self._formula.steps)
        functions = "·".join(str(name) for name in names if name not in (*INPUT_KINDS, CAST))
        if self._reducing is None:
            return functions or ("fill" if LOAD not in names else CAST if CAST in names else "copy")
        function, stores, merges_parts, _ = self._reducing
        name = _REDUCTIONS.get(function, function)
        if merges_parts:
            return f"{name} of parts"
        return "store+" * stores + (f"{name}({functions})" if functions else name)

    @functools.cached_property
    def _bytes_written(self) -> int:
        stored = self._geometry.count * self._formula.dtype.itemsize
        if self._reducing is None:
            return stored
        return stored * self._reducing.stores + self._reducing.result_bytes

    @functools.cached_property
    def _reads(self) -> list[_Read]:
        inputs = codegen.inputs_of(self._formula)
        reads = []
        for position, each in enumerate(inputs, -len(inputs)):
            if each.kind == LOAD:
                axes = [(size, strides[each.view]) for size, strides in self._geometry.axes]
                count = math.prod(size for size, stride in axes if stride)
                reaches = [(size - 1) * stride for size, stride in axes]
                low = self._geometry.offsets[each.view] + sum(min(0, reach) for reach in reaches)
                high = low + sum(map(abs, reaches)) + 1
                reads.append(
                    _Read(position, *(each.dtype.itemsize * n for n in (count, low, high)))
                )
        return reads
