"""Casts, copies and questions about dtypes."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.assignment import check_cast as check_cast
from ..._core.assignment import converted, warn_if_discarding_imaginary
from ..._core.layout import named_order
from ..._core.operations import as_array
from ..._kernels.types import DType
from ..._runtime.device import Device, context_for

if TYPE_CHECKING:
    from ..._runtime.context import Context


@dataclasses.dataclass(frozen=True)
class FloatInfo:
    """The fields of `numpy.finfo` as Python numbers, which the standard asks for."""

    bits: int
    dtype: DType
    eps: float
    epsneg: float
    max: float
    maxexp: int
    min: float
    minexp: int
    nexp: int
    nmant: int
    precision: int
    resolution: float
    smallest_normal: float
    smallest_subnormal: float
    tiny: float

    @property
    def iexp(self) -> int:
        return self.nexp

    @property
    def machep(self) -> int:
        return -self.nmant

    @property
    def negep(self) -> int:
        return -self.nmant - 1


def astype(
    x: Any,
    dtype: DTypeLike,
    /,
    *,
    order: str = "K",
    casting: str = "unsafe",
    copy: bool = True,
    device: Device | str | int | None = None,
) -> Array:
    """The values cast to another dtype and, with `device`, moved to another device."""
    array = as_array(x)
    if casting != "unsafe":
        check_cast(array.dtype, np.dtype(dtype), "array data", casting)
    if device is not None and context_for(device) is not context_of(array):
        array, copy = _moved(array, dtype, context_for(device)), False
    target = dtypes.requested(dtype, context_of(array))
    axes = named_order(order, array.ndim, layout_of(array))
    if not copy and target == array.dtype and (order == "K" or layout_of(array).is_dense(axes)):
        return array
    warn_if_discarding_imaginary(array.dtype, target)
    return converted(array, target, axes)


def as_dtype(array: Array, dtype: DType) -> Array:
    """The cast of an operand. Unlike `astype`, it leaves broadcast axes in their place."""
    if array.dtype is dtype:
        return array
    target = dtypes.requested(dtype, context_of(array))
    warn_if_discarding_imaginary(array.dtype, target)
    return array if target == array.dtype else converted(array, target, layout_of(array).order)


def copy(a: Any, order: str = "K", subok: bool = False) -> Array:
    """A copy. It shares the bytes of a whole array until either is written."""
    array = as_array(a)
    return converted(array, array.dtype, named_order(order, array.ndim, layout_of(array)))


def _moved(array: Array, dtype: DTypeLike, context: Context) -> Array:
    """The cast runs on a device that has both dtypes."""
    target = dtypes.requested(dtype, context)
    if array.device.has_float64:
        return astype(array, target, copy=False).to_device(context.device)
    return astype(array.to_device(context.device), target, copy=False)


def isdtype(dtype: DType | type, kind: Any) -> bool:
    """Whether a dtype is another, or of a kind such as "integral", or any in a tuple of those."""
    return np.isdtype(dtype, kind)


def result_type(*arrays_and_dtypes: Any) -> DType:
    """The dtype that NumPy's promotion gives for arrays, dtypes and Python numbers."""
    return np.result_type(*map(_dtype_of_array, arrays_and_dtypes))


def can_cast(from_: Any, to: DTypeLike, casting: Any = "safe") -> bool:
    """Whether the casting rule allows a cast between two dtypes."""
    return np.can_cast(_dtype_of_array(from_), to, casting)


def finfo(dtype: Any) -> FloatInfo:
    """The limits of a floating-point dtype, or of the parts of a complex one."""
    limits = np.finfo(_dtype_of_array(dtype))
    values = (getattr(limits, field.name) for field in dataclasses.fields(FloatInfo))
    fields: Any = [each.item() if isinstance(each, np.generic) else each for each in values]
    return FloatInfo(*fields)


def iinfo(int_type: Any) -> np.iinfo[Any]:
    """The limits of an integer dtype."""
    return np.iinfo(_dtype_of_array(int_type))


def _dtype_of_array(value: Any) -> Any:
    return value.dtype if isinstance(value, Array) else value
