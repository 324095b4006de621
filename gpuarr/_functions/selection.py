"""Choosing elements by a condition."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._core.array import Array
from .._core.operations import Operation, apply
from .._kernels.types import DType


def _where_dtypes(condition: Any, *choices: Any) -> tuple[DType, ...]:
    # A Python number is weak whatever its value, so any value stands for its type.
    common = np.result_type(*(each() if isinstance(each, type) else each for each in choices))
    return np.dtype(bool), common, common, common


WHERE = Operation("where", _where_dtypes)


def where(condition: Any, x1: Any, x2: Any, /) -> Array:
    """`x1` where `condition` holds, and `x2` elsewhere."""
    return apply(WHERE, condition, x1, x2)
