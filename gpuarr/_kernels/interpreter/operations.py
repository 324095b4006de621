"""Which operations an interpreter has. A few sets cover what most programs use."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..formula import CAST, FOLD, INPUT_KINDS, LOAD, ROW, Formula, Step
from ..types import DType

INT64 = np.dtype(np.int64)
STORE, SHIFT, GATHER = "STORE", "shift", "gather"


class Operation(NamedTuple):
    name: str
    arguments: tuple[DType, ...]
    result: DType

    @property
    def step(self) -> Step:
        return Step(self.name, self.result, ())


_ORDERED = "maximum minimum equal not_equal less less_equal greater greater_equal "
_ARITHMETIC = "add subtract multiply negative absolute square "
_BITWISE = "bitwise_and bitwise_or bitwise_xor invert "
_INTEGER = _ORDERED + _ARITHMETIC + _BITWISE + "floor_divide remainder left_shift right_shift"
_REAL = _ORDERED + _ARITHMETIC + "divide reciprocal sqrt sign floor rint isnan isfinite "
_REAL += "exp log sin cos tanh power"
_COMPLEX = _ARITHMETIC + "divide conjugate equal not_equal"
_COMMON = {
    "?": _BITWISE + "logical_and logical_or logical_not add multiply equal not_equal",
    **dict.fromkeys("iq", _INTEGER),
    **dict.fromkeys("fd", _REAL),
    **dict.fromkeys("FD", _COMPLEX),
}
"""The functions of each dtype, by NumPy's letter."""
_LETTERS = ("?iqf", "?iqfd", "?iqfF", "?iqfdFD")
"""The dtypes that each common interpreter computes with. A smaller one builds faster."""


def operation_for(name: str, arguments: tuple[DType, ...], result: DType) -> Operation:
    """Registers hold plain bits, and integers in all 64 of them, so many dtypes share one."""
    if name == "where":
        result = INT64 if result.itemsize <= 8 else result
        arguments = (arguments[0], result, result)
    elif name == GATHER:
        result = _moved_as(result)
        arguments = (result, INT64)
    elif name == STORE:
        result = _moved_as(result if result.kind != "i" else np.dtype(f"u{result.itemsize}"))
        arguments = (result, INT64, result)
    elif name == CAST and np.can_cast(arguments[0], INT64):
        arguments = (INT64,)
    elif name == CAST and arguments[0] == np.float16:
        arguments = (np.dtype(np.float32),)
    return Operation(name, arguments, result)


def _moved_as(dtype: DType) -> DType:
    if dtype.itemsize == 8:
        return INT64
    is_plain = dtype.kind != "i" and dtype.itemsize < 8 and dtype != np.float16
    return np.dtype(f"u{dtype.itemsize}") if is_plain else dtype


def operations_of(formula: Formula) -> frozenset[Operation]:
    found = {operation_for(STORE, (), dtype) for dtype in formula.dtypes}
    for step in formula.steps:
        if step.name == LOAD:
            found.add(operation_for(GATHER, (), step.dtype))
        if step.name in INPUT_KINDS and step.arguments:
            found.add(Operation(SHIFT, (INT64,) * 3, INT64))
        if step.name not in INPUT_KINDS and not step.name.startswith(ROW):
            dtypes = tuple([formula.steps[each].dtype for each in step.arguments])
            found.add(operation_for(step.name, dtypes, step.dtype))
    return frozenset(found)


def _common(letters: str) -> Iterator[Operation]:
    dtypes = [np.dtype(letter) for letter in letters]
    for letter, dtype in zip(letters, dtypes, strict=True):
        for name in _COMMON[letter].split():
            ufunc = getattr(np, name)
            *arguments, result = ufunc.resolve_dtypes((*[dtype] * ufunc.nin, None))
            yield Operation(name, tuple(arguments), result)
    for source, target in itertools.product(dtypes, [*dtypes, np.dtype(np.uint8)]):
        yield operation_for(CAST, (source,), target)
    for dtype in (*dtypes, *map(np.dtype, "bhHe")):
        yield from (operation_for(name, (), dtype) for name in (GATHER, STORE))
        yield operation_for("where", (np.dtype(bool),), dtype)
    for mode in ("wrap", "edge", "reflect", "symmetric"):
        yield Operation(FOLD + mode, (INT64,) * 2, INT64)
    yield Operation(SHIFT, (INT64,) * 3, INT64)
    yield Operation("advance", (INT64,) * 4, INT64)
    yield Operation("is_outside", (INT64,) * 2, np.dtype(bool))


@functools.cache
def common_sets() -> list[frozenset[Operation]]:
    """Smallest first. A formula with float64 is the only kind that needs one with float64."""
    return [frozenset(_common(letters)) for letters in _LETTERS]


@functools.lru_cache(maxsize=1024)
def is_common(formula: Formula) -> bool:
    """Whether a common interpreter can run it. Any other takes as long to build as the formula."""
    return operations_of(formula) <= common_sets()[-1]
