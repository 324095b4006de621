"""What `reduce`, `accumulate` and `at` ask of a ufunc, whose class imports them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol, TypeAlias

from ..._core.array import Array
from ..._core.operations import Operation
from ..._kernels.types import DType

Rewrite: TypeAlias = Callable[[Operation, Sequence[Any]], tuple[Operation, Sequence[Any]]]
"""Replaces a call by the one that gives NumPy's answer, or raises as NumPy does."""


class Elementwise(Hashable, Protocol):
    __name__: str
    nin: int
    identity: Any
    _operation: Operation
    _rewrite: Rewrite | None

    def __call__(self, *operands: Any) -> Array: ...

    def _reduced_dtype(self, given: DType, asked: DType | None) -> DType: ...
