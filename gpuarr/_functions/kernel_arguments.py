"""Checks what a user passes to a kernel against its signature, and converts the values."""

from __future__ import annotations

import math
import numbers
import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._core.array import Array
from .._kernels.types import DType
from .._runtime.signature import SCALAR_TYPES, Parameter
from .creation import ShapeLike, checked_shape


class LocalArray:
    """The argument for a `__local` pointer: scratch memory that each work-group gets anew."""

    __module__ = "gpuarr"
    __slots__ = ("dtype", "nbytes", "shape")

    def __init__(self, shape: ShapeLike, dtype: DTypeLike) -> None:
        self.shape = checked_shape(shape)
        self.dtype = np.dtype(dtype)
        self.nbytes = math.prod(self.shape) * self.dtype.itemsize

    def __repr__(self) -> str:
        return f"LocalArray({self.shape}, {self.dtype})"


def checked(parameter: Parameter, value: Any) -> Any:
    """An array of either library, a `LocalArray`, or the bytes of a value."""
    if parameter.space == "value":
        return _value_bytes(parameter, value.item() if _is_device_scalar(value) else value)
    if parameter.space == "image":
        raise TypeError("is an image or a sampler, which gpuarr does not have")
    if parameter.space == "local":
        if not isinstance(value, LocalArray):
            raise TypeError(f"takes gpuarr.LocalArray(shape, dtype), not {_kind(value)}")
    elif isinstance(value, np.ndarray) and not parameter.is_const:
        raise TypeError(
            "may be written, and a NumPy array would not see that. Pass gpuarr.asarray(x), "
            "or declare the pointer const"
        )
    elif not isinstance(value, Array | np.ndarray):
        raise TypeError(f"takes an array, not {_kind(value)}")
    if parameter.scalar and not _holds(parameter, value.dtype):
        wanted = SCALAR_TYPES[parameter.scalar]
        raise TypeError(f"takes {wanted} elements, not {value.dtype}. Convert with astype")
    return value


def _is_device_scalar(value: object) -> bool:
    return isinstance(value, Array) and not value.ndim


def _kind(value: object) -> str:
    return "an array" if isinstance(value, Array | np.ndarray) else type(value).__name__


def _holds(parameter: Parameter, dtype: DType) -> bool:
    wanted = SCALAR_TYPES[parameter.scalar]
    if dtype.kind == "c":
        return parameter.width in (2, 4, 8, 16) and np.finfo(dtype).dtype == wanted
    if dtype.names:  # A vector type of pyopencl.
        return all(dtype[name] == wanted for name in dtype.names)
    return wanted.itemsize == 1 if dtype.kind == "b" else dtype.newbyteorder("=") == wanted


def _value_bytes(parameter: Parameter, value: Any) -> bytes:
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if not parameter.scalar:
        if not isinstance(value, np.void) or value.nbytes != parameter.size:
            raise TypeError(
                f"takes a NumPy structured scalar of {parameter.size} bytes. "
                "Make its dtype with align=True"
            )
        return value.tobytes()
    dtype, width = SCALAR_TYPES[parameter.scalar], parameter.width
    if width == 1:
        return _number(value, dtype).tobytes()
    padding = [0] if width == 3 else []  # Three components take the room of four.
    return np.array(
        [*(_number(x, dtype) for x in _components(value, width)), *padding], dtype
    ).tobytes()


def _components(value: Any, width: int) -> list[Any]:
    if width == 2 and isinstance(value, complex | np.complexfloating):
        return [value.real, value.imag]
    if isinstance(value, np.void) and value.dtype.names:  # From pyopencl.cltypes.
        value = value.item()[:3] if width == 3 else value.item()
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != width:
        raise TypeError(f"takes a sequence of {width} numbers")
    return list(value)


def _number(value: Any, dtype: DType) -> np.generic:
    if isinstance(value, np.bool_):
        value = bool(value)
    if dtype.kind == "f":
        if not isinstance(value, numbers.Real):
            raise TypeError(f"takes a real number, not {_kind(value)}")
        with np.errstate(over="ignore"):
            rounded: np.floating[Any] = dtype.type(value)
        if math.isinf(rounded) and not math.isinf(value):
            raise OverflowError(f"cannot hold {value}, which is out of bounds for {dtype}")
        return rounded
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"takes an integer, not {_kind(value)}")
    try:
        return dtype.type(operator.index(value))  # type: ignore[no-any-return]
    except OverflowError:
        raise OverflowError(f"cannot hold {value}, which is out of bounds for {dtype}") from None
