"""Host values that NumPy would turn into an array, but not into the one that was meant."""

from __future__ import annotations

import itertools
import numbers
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .layout import MAX_DIMENSIONS

_MASKED = "gpuarr has no masked arrays. Pass x.filled(value), or x.data."
_NESTED = (list, tuple)


def check_convertible(value: object) -> None:
    module = type(value).__module__
    if isinstance(value, _NESTED):
        _check_nested(value)
    elif isinstance(value, np.ndarray) and hasattr(value, "mask"):
        raise TypeError(_MASKED)
    elif module == "pyopencl.array":  # NumPy would fetch it element by element.
        raise TypeError("This is a pyopencl array. Pass gpuarr.from_pyopencl(x).")
    elif module.startswith("scipy.sparse"):
        raise TypeError("gpuarr has no sparse arrays. Pass x.toarray().")
    elif isinstance(value, Iterator) and not hasattr(value, "__array__"):
        raise TypeError(f"A {type(value).__name__} has no shape to make an array of. Pass list(x).")


def check_numbers(data: NDArray[Any]) -> None:
    if data.dtype.kind in "biufc":
        return
    # Very large integers and fractions come as objects.
    for each in data.flat:
        if data.dtype.kind != "O" or not _is_number(each):
            raise TypeError(
                f"A gpuarr array holds only numbers, not {type(each).__name__}. "
                "Convert the values first, as with gpuarr.asarray(x, dtype)."
            )


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Number | np.bool)


def _check_nested(value: Sequence[Any]) -> None:
    """NumPy drops the masks of rows, and follows every path through a list that holds itself."""
    depth, first = 0, value
    while isinstance(first, _NESTED) and first:
        depth, first = depth + 1, first[0]
        if depth > MAX_DIMENSIONS:
            raise ValueError(
                f"The list contains itself, or is nested more than {MAX_DIMENSIONS} deep, "
                "which is the most dimensions that an array has."
            )
    if (masked := sys.modules.get("numpy.ma")) is None:
        return
    level: Iterable[Any] = (value,)
    for _ in range(depth - (not isinstance(first, np.ndarray))):  # Single numbers are skipped.
        level = list(itertools.chain.from_iterable(x for x in level if isinstance(x, _NESTED)))
        if any(issubclass(kind, masked.MaskedArray) for kind in set(map(type, level))):
            raise TypeError(_MASKED)
