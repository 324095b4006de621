"""Applies a function along axes, or to coordinates."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.array import Array
from ..._core.operations import as_array
from ..._runtime.device import context_for
from ..creation.arrays import DeviceLike, device_like
from ..manipulation.rearranging import indices
from ..manipulation.shapes import broadcast_to, expand_dims, moveaxis
from ..ufuncs.ufunc import Ufunc
from .elements import name_of
from .slices import on_each_slice

_MODULES = {library + part for library in ("gpuarr", "numpy") for part in ("", ".linalg", ".fft")}
_REDUCTIONS = (
    "argmax argmin cumprod cumsum max mean median min percentile prod quantile std sum var"
)
_TAKE_AXIS = {
    *(prefix + name for name in _REDUCTIONS.split() for prefix in ("", "nan")),
    *("all", "amax", "amin", "any", "argsort", "average", "count_nonzero", "diff", "flip"),
    *("fft", "ifft", "irfft", "norm", "ptp", "rfft", "roll", "sort"),
}
"""With `axis=`, these do to an array what they do without it to each of its lines."""
_PLAIN_OPTIONS = {"ddof", "dtype", "kind", "method", "n", "ord", "q", "shift"}


def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: Any, *args: Any, **kwargs: Any
) -> Array:
    """Apply a function of a vector to each line along an axis.

    A function such as `median` or `sort` runs once, with `axis=`. Any other is called for each
    line, on the device, with a warning if they are more than 256.
    """
    array = as_array(arr)
    axis = normalize_axis_index(axis, array.ndim)
    lines = moveaxis(array, axis, -1)
    outer = lines.shape[:-1]
    if not math.prod(outer):
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    if isinstance(func1d, Ufunc) and func1d.nin == 1 and not (args or kwargs):
        result = as_array(func1d(lines)).copy()
    elif _takes_axis(func1d, args, kwargs):
        result = func1d(lines, *args, axis=-1, **kwargs).copy()
    else:
        (result,) = on_each_slice(
            lambda line: (func1d(line, *args, **kwargs),), [lines], outer, None, name_of(func1d)
        )
    new_axes = range(len(outer), result.ndim)
    return moveaxis(result, list(new_axes), [axis + n for n in range(len(new_axes))])


def apply_over_axes(func: Callable[[Array, int], Any], a: Any, axes: int | Sequence[int]) -> Array:
    """Apply `func(a, axis)` for each axis in turn, and keep the number of dimensions."""
    result = as_array(a)
    for given in np.ravel(axes).tolist():
        axis, rank = given + result.ndim if given < 0 else given, result.ndim
        result = as_array(func(result, axis))
        if result.ndim == rank - 1:
            result = expand_dims(result, axis)
        if result.ndim != rank:
            raise ValueError("function is not returning an array of the correct shape")
    return result


def fromfunction(
    function: Callable[..., Any],
    shape: Sequence[int],
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike = None,
    like: Any = None,
    **kwargs: Any,
) -> Any:
    """Call a function once, with an array of each element's coordinate for each axis."""
    context = context_for(device_like(like, device))
    with context.device:
        axes = indices(shape, dtypes.chosen(dtype, float, context), sparse=True)
        # Each is a recipe of its own, so the coordinates are never stored.
        return function(*(broadcast_to(each, shape).copy() for each in axes), **kwargs)


def _takes_axis(function: Any, arguments: Sequence[Any], options: dict[str, Any]) -> bool:
    name = name_of(function)
    if name not in _TAKE_AXIS or getattr(function, "__module__", None) not in _MODULES:
        return False
    allowed_arguments = int(name.endswith(("percentile", "quantile", "roll")))
    return (
        len(arguments) <= allowed_arguments
        and options.keys() <= _PLAIN_OPTIONS
        and not any(map(np.ndim, (*arguments, *options.values())))
    )
