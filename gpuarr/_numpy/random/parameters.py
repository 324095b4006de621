"""Checks the arguments of a distribution, with NumPy's messages.

Parameters from the host stay there, where checking them waits for nothing. So code that handles
parameters calls NumPy's functions, which pass device arrays on to ours.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes, host
from ..._core.array import Array
from ..._core.layout import Shape, broadcast_shapes
from ..._core.operations import common_context
from ..._kernels.types import DType
from ..creation.arrays import ShapeLike, checked_shape
from ..ufuncs.output import as_output
from .streams import INT64, BitGenerator, Draw

if TYPE_CHECKING:
    from ..._runtime.context import Context

Size = ShapeLike | None
Precision = DTypeLike | None

quietly = np.errstate(all="ignore")
"""For functions that compute with parameters. A device would give no warning either."""


class Source:
    """What the families of `Generator`'s methods share."""

    _bits: BitGenerator

    @quietly
    def _start(self, size: Size, dtype: Precision, *parameters: Any) -> tuple[Any, ...]:
        """The next `Draw`, followed by the parameters, of which the reals now have its dtype."""
        context = common_context(parameters)
        target = real_dtype(dtype, context)
        draw = Draw(self._bits, context, result_shape(size, *parameters), target)
        return draw, *[
            each.astype(target, copy=False) if each.dtype.kind == "f" else each
            for each in parameters
        ]

    def _start_for(self, out: Any, size: Size, dtype: Precision, *parameters: Any) -> Any:
        """The same, for a method that has `out=`."""
        if (out := as_output(out)) is None:
            return self._start(size, dtype, *parameters)
        context = common_context([out, *parameters])
        if out.dtype != (target := real_dtype(dtype, context)):
            raise TypeError(f"out= is {out.dtype}, not {target}. Pass dtype=out.dtype.")
        if size is not None and result_shape(size) != out.shape:
            raise ValueError(f"size {size} must match out.shape {out.shape} when used together")
        return self._start(out.shape, dtype, *parameters, out)[:-1]


def real_dtype(dtype: Precision, context: Context) -> DType:
    target = dtypes.chosen(dtype, np.float64, context)
    if target not in (np.float32, np.float64):
        raise TypeError(f"Unsupported dtype {target} for random reals. Use float32 or float64.")
    return target


def result_shape(size: Size, *parameters: Any) -> Shape:
    shape = () if size is None else checked_shape(size)
    common = broadcast_shapes([shape, *map(np.shape, parameters)])
    if size is not None and common != shape:
        raise ValueError(f"size {shape} is too small for parameters that broadcast to {common}")
    return common


def refuse(is_wrong: Any, message: str) -> None:
    if np.any(is_wrong):
        raise ValueError(message)


def real(value: Any) -> Any:
    """An array of the widest reals that there are where `value` is."""
    array: Any = value if isinstance(value, Array) else host.as_numpy(value)
    if array.dtype.kind == "c" or value is None:
        raise TypeError("the parameters of a distribution must be real")
    if isinstance(array, Array):
        return array.astype(real_dtype(None, common_context([array])), copy=False)
    return array.astype(np.float64, copy=False)


def whole(name: str, value: Any) -> Any:
    """Counts, as int64. As in NumPy, a number is truncated, but an array of reals is refused."""
    is_array = isinstance(value, Array | np.ndarray)
    if is_array and value.ndim and not np.can_cast(value.dtype, INT64):
        raise TypeError(f"{name} must be of integers that fit int64, not of {value.dtype}")
    counts = value.astype(INT64, copy=False) if is_array else host.as_numpy(value, INT64)
    refuse(counts < 0, f"{name} < 0")
    return counts


def non_negative(name: str, value: Any) -> Any:
    """NaN passes, and -0.0 does not."""
    array = real(value)
    refuse(np.signbit(array) & ~np.isnan(array), f"{name} < 0")
    return array


def positive(name: str, value: Any) -> Any:
    """NaN passes."""
    array = real(value)
    refuse(array <= 0, f"{name} <= 0")
    return array


def probability(name: str, value: Any, excluded: int | None = None) -> Any:
    """From 0 to 1, of which one may be `excluded`."""
    array = real(value)
    is_too_low = array <= 0 if excluded == 0 else array < 0
    is_low_enough = array < 1 if excluded == 1 else array <= 1
    low, high = "<=" if excluded == 0 else "<", ">=" if excluded == 1 else ">"
    refuse(is_too_low | ~is_low_enough, f"{name} {low} 0, {name} {high} 1 or {name} is NaN")
    return array
