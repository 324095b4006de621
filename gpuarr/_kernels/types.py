"""How a NumPy dtype is spelled in device code and passed to it; see `cl/math/types.cl`."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

DType: TypeAlias = np.dtype[Any]


def code(dtype: DType) -> str:
    return f"{dtype.kind}{8 * dtype.itemsize}"


def value_dtype(dtype: DType) -> DType:
    """The dtype in which a kernel holds a value: float32 for float16."""
    return np.dtype(np.float32) if dtype == np.float16 else dtype


def ceil_div(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


WORDS = {1: "uchar", 2: "ushort", 4: "uint", 8: "uint2", 16: "uint4"}
"""The OpenCL type that moves this many bytes with one access."""
