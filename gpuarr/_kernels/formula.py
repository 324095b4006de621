"""The structure of a fused expression, without its buffers, sizes or scalar values."""

from __future__ import annotations

import functools
from typing import NamedTuple

from .types import DType

# The kinds of input; see `cl/fusion/expression.cl`.
LOAD, SCALAR, INDEX, TABLE = INPUT_KINDS = "LOAD", "SCALAR", "INDEX", "TABLE"
CAST = "cast"

Slots = tuple[int, ...]
"""For each input of a part, its number among the inputs of the whole."""


class Step(NamedTuple):
    name: str
    """A kind of input, `CAST`, or a function in `cl/math`."""
    dtype: DType
    arguments: tuple[int, ...]
    """Earlier steps, by position; for an input, its number."""


class Formula:
    """Steps without repeats. Equal formulas are one object, so a lookup by formula is cheap."""

    __slots__ = ("dtype", "inputs", "outputs", "steps")

    def __init__(self, steps: tuple[Step, ...], outputs: tuple[int, ...]) -> None:
        self.steps = steps
        self.outputs = outputs
        self.dtype = steps[outputs[0]].dtype
        inputs = (step for step in steps if step.name in INPUT_KINDS)
        self.inputs = tuple(sorted(inputs, key=lambda step: step.arguments))

    @property
    def is_load(self) -> bool:
        return len(self.steps) == 1 and self.steps[0].name == LOAD


_formula = functools.lru_cache(maxsize=8192)(Formula)


@functools.cache
def leaf(kind: str, dtype: DType) -> Formula:
    return _formula((Step(kind, dtype, (0,)),), (0,))


@functools.lru_cache(maxsize=8192)
def apply(name: str, dtypes: tuple[DType, ...], *parts: tuple[Formula, Slots]) -> Formula:
    """The function `name` of `parts`. `dtypes` are its arguments' and, last, its result's."""
    builder = _Builder()
    arguments = tuple(
        builder.cast(builder.include(*part)[0], dtype)
        for part, dtype in zip(parts, dtypes, strict=False)
    )
    if name == CAST:
        return builder.finish(arguments)
    return builder.finish((builder.add(Step(name, dtypes[-1], arguments)),))


@functools.lru_cache(maxsize=1024)
def join(*parts: tuple[Formula, Slots]) -> Formula:
    """One formula with the outputs of all `parts`."""
    builder = _Builder()
    return builder.finish(tuple(output for part in parts for output in builder.include(*part)))


class _Builder:
    """Gives equal steps one position, so that a common subexpression is computed once."""

    def __init__(self) -> None:
        self._steps: list[Step] = []
        self._positions: dict[Step, int] = {}

    def add(self, step: Step) -> int:
        if step not in self._positions:
            self._positions[step] = len(self._steps)
            self._steps.append(step)
        return self._positions[step]

    def cast(self, position: int, dtype: DType) -> int:
        if self._steps[position].dtype == dtype:
            return position
        return self.add(Step(CAST, dtype, (position,)))

    def include(self, formula: Formula, slots: Slots) -> list[int]:
        moved: list[int] = []
        for name, dtype, arguments in formula.steps:
            renumber = slots if name in INPUT_KINDS else moved
            moved.append(self.add(Step(name, dtype, tuple(renumber[a] for a in arguments))))
        return [moved[output] for output in formula.outputs]

    def finish(self, outputs: tuple[int, ...]) -> Formula:
        return _formula(tuple(self._steps), outputs)
