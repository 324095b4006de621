"""How a NumPy dtype is spelled in device code and passed to it; see `cl/math/types.cl`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

DType: TypeAlias = np.dtype[Any]


def code(dtype: DType) -> str:
    return f"{dtype.kind}{8 * dtype.itemsize}"


def value_dtype(dtype: DType) -> DType:
    """The dtype in which a kernel holds a value: float32 for float16."""
    return np.dtype(np.float32) if dtype == np.float16 else dtype


def as_argument(dtype: DType) -> Callable[[Any], np.generic]:
    """What rounds a number to `dtype` and makes it the scalar that a kernel takes."""
    return _half_as_float if dtype == np.float16 else dtype.type


def _half_as_float(value: Any) -> np.generic:
    return np.float32(np.float16(value))


def word_format(dtype: DType) -> str:
    """For `struct`: a scalar as one or two 64-bit words; see `cl/fusion/numbers.cl`."""
    if dtype.kind == "f":
        return "d" if dtype.itemsize == 8 else "f4x"
    if dtype.kind == "c":
        return "dd" if dtype.itemsize == 16 else "ff"
    return "Q" if dtype.kind == "u" else "q"


def ceil_div(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def word(itemsize: int, count: int = 1) -> str:
    """The OpenCL type that moves `count` elements with one access."""
    lane = min(itemsize, 4)
    lanes = itemsize * count // lane
    return {1: "uchar", 2: "ushort", 4: "uint"}[lane] + (str(lanes) if lanes > 1 else "")


def lane_type(dtype: DType) -> str:
    """The OpenCL type to make vectors of, if there is one. Only unsigned overflow is defined."""
    if dtype.kind in "iu":
        return {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}[dtype.itemsize]
    return {"f32": "float", "f64": "double"}.get(code(dtype), "")
