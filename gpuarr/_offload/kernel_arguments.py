"""Checks what a user passes to a kernel against its signature, and converts the values."""

from __future__ import annotations

import functools
import math
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._core.access import is_read_only, is_scalar
from .._core.array import Array
from .._kernels.types import DType
from .._numpy.creation.arrays import ShapeLike, checked_shape
from .._runtime.signature import SCALAR_TYPES, Parameter


class LocalArray:
    """The argument for a `__local` pointer: scratch memory that each work-group gets anew.

    It has the attributes `shape`, `dtype` and `nbytes`.
    """

    __module__ = "gpuarr"
    __slots__ = ("dtype", "nbytes", "shape")

    def __init__(self, shape: ShapeLike, dtype: DTypeLike) -> None:
        self.shape = checked_shape(shape)
        self.dtype = np.dtype(dtype)
        self.nbytes = math.prod(self.shape) * self.dtype.itemsize

    def __repr__(self) -> str:
        return f"LocalArray({self.shape}, {self.dtype})"


def checker(parameter: Parameter) -> Callable[[Any], Any]:
    """What turns an argument into an array, a `LocalArray`, or the bytes of a value.

    The messages of its errors continue a sentence that names the parameter.
    """
    if parameter.space != "value":
        checks = {"image": _refuse_image, "local": _local_array}
        return functools.partial(checks.get(parameter.space, _array), parameter)
    if not parameter.scalar:
        return functools.partial(_struct_bytes, parameter.size)
    number = _number_packer(SCALAR_TYPES[parameter.scalar])
    if parameter.width == 1:
        return number
    padding = [0] if parameter.width == 3 else []  # Three components take the room of four.
    return lambda value: b"".join(map(number, _components(value, parameter.width) + padding))


def _refuse_image(parameter: Parameter, value: object) -> None:
    raise TypeError("is an image or a sampler, which gpuarr does not have")


def _local_array(parameter: Parameter, value: object) -> LocalArray:
    if not isinstance(value, LocalArray):
        raise TypeError(f"takes gpuarr.LocalArray(shape, dtype), not {_kind(value)}")
    _check_elements(parameter, value)
    return value


def _array(parameter: Parameter, value: object) -> Array | NDArray[Any]:
    if isinstance(value, Array):
        if is_read_only(value) and not parameter.is_const:
            raise ValueError(
                "may be written, but the array is read-only, as a broadcast view is. "
                "Pass a copy(), or declare the pointer const"
            )
        if is_scalar(value) and not parameter.is_const:
            raise TypeError(
                "may be written, but this is a scalar: x[i] is a copy, so x would not change. "
                "Pass a view such as x[i, ...], or declare the pointer const"
            )
    elif not isinstance(value, np.ndarray):
        raise TypeError(f"takes an array, not {_kind(value)}")
    elif not parameter.is_const:
        raise TypeError(
            "may be written, and a NumPy array would not see that. Pass gpuarr.asarray(x), "
            "or declare the pointer const"
        )
    _check_elements(parameter, value)
    return value


def _check_elements(parameter: Parameter, array: Array | NDArray[Any] | LocalArray) -> None:
    _check_dtype(parameter.scalar, parameter.width, array.dtype)
    if parameter.width == 3 and (array.shape[-1:] == (3,) or math.prod(array.shape) % 4):
        raise ValueError(
            f"steps over four components for each element, which the shape {array.shape} does "
            f"not have. Pad the last axis to 4, or use `{parameter.scalar} *` and vload3"
        )


@functools.lru_cache(maxsize=256)
def _check_dtype(scalar: str, width: int, dtype: DType) -> None:
    if not scalar:
        return
    wanted = SCALAR_TYPES[scalar]
    if dtype.kind == "c":
        fits = width in (2, 4, 8, 16) and np.finfo(dtype).dtype == wanted
    else:
        fits = wanted.itemsize == 1 if dtype.kind == "b" else dtype.newbyteorder("=") == wanted
    if not fits:
        raise TypeError(f"takes {wanted} elements, not {dtype}. Convert with astype")


def _struct_bytes(size: int, value: object) -> bytes:
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value[()]
    if not isinstance(value, np.void) or value.nbytes != size:
        raise TypeError(
            f"takes a NumPy structured scalar of {size} bytes. Make its dtype with align=True"
        )
    return value.tobytes()


def _components(value: Any, width: int) -> list[Any]:
    if _is_0d(value):  # The vectors of pyopencl.cltypes are, and their float3 has four fields.
        value = value.item()
        value = value[:3] if width == 3 and isinstance(value, tuple) else value
    if width == 2 and isinstance(value, complex):
        return [value.real, value.imag]
    if not isinstance(value, tuple | list | np.ndarray) or len(value) != width:
        raise TypeError(f"takes a sequence of {width} numbers")
    return list(value)


def _number_packer(dtype: DType) -> Callable[[Any], bytes]:
    # With "=", struct checks the range, and its `l` has four bytes.
    pack = struct.Struct("=" + {"i8": "q", "u8": "Q"}.get(dtype.str[1:], dtype.char)).pack
    kinds, wanted = ((int, float), "a real number") if dtype.kind == "f" else ((int,), "an integer")

    def number(value: Any) -> bytes:
        if type(value) not in kinds:
            value = value.item() if _is_0d(value) else value
            if not isinstance(value, kinds):
                raise TypeError(f"takes {wanted}, not {_kind(value)}")
        try:
            return pack(value)
        except (struct.error, OverflowError):
            raise OverflowError(
                f"cannot hold {value}, which is out of bounds for {dtype}"
            ) from None

    return number


def _is_0d(value: object) -> bool:
    return isinstance(value, Array | np.ndarray | np.generic) and not value.ndim


def _kind(value: object) -> str:
    if isinstance(value, Array | np.ndarray):
        return "an array"
    return f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")
