"""What a check works with: data, sizes, and comparisons with NumPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike

import gpuarr as ga

from ..accuracy import Values

Shape = int | tuple[int, ...]
_Size = TypeVar("_Size")


class Skipped(Exception):
    """The check does not apply to this device."""


class Finding(NamedTuple):
    what: str
    error: float
    bound: float
    unit: str
    """`ULP`, `eps` (of the largest result), or `wrong` for a count of elements."""
    example: str = ""

    @property
    def passes(self) -> bool:
        return self.error <= self.bound


class Trial:
    """One run of one check on the current device."""

    def __init__(self, is_brief: bool = False) -> None:
        self.is_brief = is_brief
        """Leave out the large sizes, as a simulator needs."""
        self.device = ga.current_device()._capabilities
        self.rng = np.random.default_rng(0)
        self.findings: list[Finding] = []

    def sizes(self, *small: _Size, large: _Size) -> tuple[_Size, ...]:
        """The small ones must reach the check's kernels. The large one fills a GPU."""
        return small if self.is_brief else (*small, large)

    def need_float64(self) -> None:
        if not self.device.has_float64:
            raise Skipped("no float64")

    def whole(self, shape: Shape, dtype: DTypeLike = np.float32) -> Values:
        """Small whole numbers, whose sums are exact in any order."""
        real, imag = (self.rng.integers(-3, 4, shape, np.int8) for _ in range(2))
        return (real + 1j * imag if np.dtype(dtype).kind == "c" else real).astype(dtype)

    def normal(self, shape: Shape, dtype: DTypeLike = np.float32) -> Values:
        values: Values = self.rng.standard_normal(shape)
        if np.dtype(dtype).kind == "c":
            values = values + 1j * self.rng.standard_normal(shape)
        return values.astype(dtype)

    def bits(self, shape: Shape, dtype: DTypeLike) -> Values:
        """Any bit patterns."""
        size = np.dtype(dtype).itemsize
        return self.rng.integers(0, 256**size, shape, f"u{size}").view(dtype)

    def exactly(self, what: str, function: Callable[..., Any], *operands: Values) -> None:
        """`function` must give the same on device arrays as on NumPy's. It may change them."""
        actual = function(*map(ga.asarray, operands))
        self.same(_label(what, operands), actual, function(*(x.copy("K") for x in operands)))

    def closely(
        self, what: str, function: Callable[..., Any], *operands: Values, bound: float
    ) -> None:
        """As `exactly`, within `bound` of NumPy's result in double precision."""
        actual = function(*map(ga.asarray, operands))
        expected = function(*(x.astype(np.promote_types(x.dtype, float)) for x in operands))
        self.near(_label(what, operands), actual, expected, bound)

    def same(self, what: str, actual: Any, expected: Any) -> None:
        for got, want in _pairs(what, actual, expected):
            if got.dtype != want.dtype:
                raise AssertionError(f"{what} has the dtype {got.dtype}, not {want.dtype}")
            wrong = (got != want) & ((got == got) | (want == want))
            count = int(np.count_nonzero(wrong))
            self.findings.append(Finding(what, count, 0, "wrong", _worst(wrong, got, want)))

    def near(self, what: str, actual: Any, expected: Any, bound: float) -> None:
        for got, want in _pairs(what, actual, expected):
            errors = abs(got - want) / abs(want).max() / np.finfo(got.dtype).eps
            errors = np.where(np.isnan(errors), np.inf, errors)
            error = float(errors.max())
            self.findings.append(Finding(what, error, bound, "eps", _worst(errors, got, want)))


def _label(what: str, operands: tuple[Values, ...]) -> str:
    return f"{what} of {operands[0].dtype} {' and '.join(str(x.shape) for x in operands)}"


def _pairs(what: str, actual: Any, expected: Any) -> list[tuple[Values, Values]]:
    """Each result on the host, beside NumPy's."""
    if not isinstance(expected, tuple):
        actual, expected = (actual,), (expected,)
    pairs = [(np.asarray(x), np.asarray(y)) for x, y in zip(actual, expected, strict=True)]
    for got, want in pairs:
        if got.shape != want.shape:
            raise AssertionError(f"{what} has the shape {got.shape}, not {want.shape}")
    return pairs


def _worst(errors: Values, got: Values, want: Values) -> str:
    if not errors.any():
        return ""
    place = np.unravel_index(errors.argmax(), errors.shape)
    return f"{list(map(int, place))} is {got[place]!s}, not {want[place]!s}"
