"""Which dtypes exist, and what stands in for float64 on a device that lacks it."""

from __future__ import annotations

import functools
import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import DTypeLike

from .._kernels.types import DType

if TYPE_CHECKING:
    from .._runtime.context import Context

_SUPPORTED = {np.dtype(name): np.dtype(name) for name in "?bhilqBHILQefdFD"}
_NARROWER: dict[DType, DType] = {
    np.dtype(np.float64): np.dtype(np.float32),
    np.dtype(np.complex128): np.dtype(np.complex64),
}


def supported(dtype: DTypeLike) -> DType:
    """`dtype` in native byte order."""
    given = np.dtype(dtype)
    native = given if given.isnative else given.newbyteorder("=")
    if native not in _SUPPORTED:
        raise TypeError(
            f"gpuarr has no dtype {given}. Convert the data to bool, an integer type, float16, "
            "float32, float64, complex64 or complex128."
        )
    return native


def narrowed(dtype: DType, has_float64: bool) -> DType:
    """The dtype to use where NumPy's rules, not the user, chose `dtype`."""
    return dtype if has_float64 else _NARROWER.get(dtype, dtype)


def requested(dtype: DTypeLike, context: Context) -> DType:
    """The dtype that a user asked for by name."""
    chosen = supported(dtype)
    if not context.capabilities.has_float64 and chosen in _NARROWER:
        raise TypeError(
            f"{context.capabilities.name} has no {chosen}. "
            f"Use {_NARROWER[chosen]}, or a device that has it."
        )
    return chosen


def chosen(dtype: DTypeLike | None, default: DTypeLike, context: Context) -> DType:
    """The dtype for a `dtype=` argument that may be absent."""
    if dtype is not None:
        return requested(dtype, context)
    return narrowed(supported(default), context.capabilities.has_float64)


def for_data(dtype: DType, context: Context) -> DType:
    """The dtype in which existing data goes to a device."""
    result = chosen(None, dtype, context)
    if result.itemsize < dtype.itemsize:
        _warn_of_narrowing(context)
    return result


@functools.cache
def _warn_of_narrowing(context: Context) -> None:
    warnings.warn(
        f"{context.capabilities.name} has no float64, so float64 and complex128 data is narrowed "
        "to float32 and complex64. Pass dtype= to silence this.",
        stacklevel=5,
    )
