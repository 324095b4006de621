"""Reads the arguments that the functions of `ndimage` share. The exceptions' types are SciPy's."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core import dtypes, host
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.assignment import assign
from ..._core.operations import as_arrays
from ..._kernels.ndimage.window import Boundary, Window
from ..._kernels.types import DType
from ..._numpy.creation.arrays import empty
from ..._numpy.ufuncs.output import as_output
from ..._runtime.records import users_stack_level

_BOUNDARIES = {
    "reflect": Boundary.REFLECT,
    "constant": Boundary.CONSTANT,
    "nearest": Boundary.NEAREST,
    "mirror": Boundary.MIRROR,
    "wrap": Boundary.WRAP,
    "grid-mirror": Boundary.REFLECT,
    "grid-constant": Boundary.CONSTANT,
    "grid-wrap": Boundary.WRAP,
}


class Output(NamedTuple):
    """What `output=` asks for."""

    dtype: DType
    array: Array | None

    def deliver(self, result: Array) -> Array:
        if self.array is None:
            return result.astype(self.dtype, copy=False)
        assign(self.array, result)
        return self.array


def as_image(input: Any, *others: Any) -> Array:
    """A host image goes to the device of the other arguments, if any of them is on one."""
    return as_arrays(input, *(each for each in others if isinstance(each, Array)))[0]


def as_real_image(input: Any, *others: Any) -> Array:
    image = as_image(input, *others)
    if image.dtype.kind == "c":
        raise TypeError("This takes no complex image. Pass its real part, or its absolute value.")
    return image


def output_for(
    output: Any, image: Array, shape: tuple[int, ...] | None = None, is_complex: bool = False
) -> Output:
    is_complex = is_complex or image.dtype.kind == "c"
    context = context_of(image)
    if output is None:
        dtype = np.promote_types(image.dtype, np.complex64) if is_complex else image.dtype
        return Output(dtypes.chosen(None, dtype, context), None)
    if isinstance(output, type | np.dtype | str):
        dtype, array = dtypes.requested(output, context), None
        if is_complex and dtype.kind != "c" and not isinstance(output, str):
            warn("promoting specified output dtype to complex")
            dtype = dtypes.chosen(None, np.promote_types(dtype, np.complex64), context)
    else:
        array = as_output(output)
        assert array is not None
        dtype, shape = array.dtype, image.shape if shape is None else shape
        if array.shape != shape:
            raise RuntimeError(f"output has shape {array.shape}, but the result has shape {shape}")
    if is_complex != (dtype.kind == "c"):
        kind = "complex" if is_complex else "real"
        raise RuntimeError(f"The result is {kind}, so output must have a {kind} dtype, not {dtype}")
    return Output(dtype, array)


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=users_stack_level())


def on_host(value: Any, dtype: Any = None) -> NDArray[Any]:
    """Weights, footprints and matrices are small, and decide how the host arranges a launch."""
    return np.asarray(host.as_numpy(value), dtype)


def widest_float(image: Array) -> DType:
    return dtypes.chosen(None, np.float64, context_of(image))


def working_dtype(image: Array, result: DType) -> DType:
    """SciPy computes in float64. We take float32 if it holds the image, and the result anyway."""
    is_single = result.kind == "f" and np.result_type(image.dtype, result, np.float32) == np.float32
    return np.dtype(np.float32) if is_single else widest_float(image)


def part_of(dtype: DType) -> DType:
    """The dtype of the real part."""
    return np.empty(0, dtype).real.dtype


def joined(real: Array, imag: Array, dtype: DType) -> Array:
    """Unlike `real + 1j * imag`, this makes no NaN of an infinity."""
    result = empty(real.shape, dtype, device=real.device)
    assign(result.real, real)
    assign(result.imag, imag)
    return result


def boundary_of(mode: Any) -> Boundary:
    if not isinstance(mode, str) or mode not in _BOUNDARIES:
        raise RuntimeError(f"mode must be one of {', '.join(_BOUNDARIES)}, not {mode!r}")
    return _BOUNDARIES[mode]


def for_each(value: Any, count: int, name: str) -> list[Any]:
    """One value for each of `count` axes."""
    if isinstance(value, Array):
        value = value.tolist()
    if isinstance(value, str) or not np.iterable(value):
        return [value] * count
    values = list(value)
    if len(values) != count:
        raise RuntimeError(f"{name} must be one value, or {count} for the axes, not {len(values)}")
    return values


def axes_of(axes: Any, ndim: int) -> tuple[int, ...]:
    if axes is None:
        return tuple(range(ndim))
    if not isinstance(axes, Iterable) and not np.isscalar(axes):
        raise ValueError(f"axes must be an integer, several of them, or None, not {axes!r}")
    given: Any = axes
    return np.lib.array_utils.normalize_axis_tuple(given, ndim, "axes")


def along(axis: int, ndim: int, value: int, others: int) -> tuple[int, ...]:
    return tuple(value if each == axis else others for each in range(ndim))


def spread(
    box: NDArray[Any], origin: Any, axes: Sequence[int], ndim: int, name: str
) -> tuple[NDArray[Any], list[int]]:
    """Weights or a footprint for `axes`, and their origins, for all of the image's axes.

    As in SciPy, the box's axes follow the image's, whatever the order of `axes`.
    """
    if box.ndim != len(axes) or not box.size:
        raise RuntimeError(
            f"{name} must have {len(axes)} axes and not be empty, but its shape is {box.shape}"
        )
    given = for_each(origin, len(axes), "origin")
    origins = dict(zip(axes if len(axes) < ndim else range(ndim), given, strict=True))
    others = tuple(axis for axis in range(ndim) if axis not in axes)
    return np.expand_dims(box, others), [origins.get(axis, 0) for axis in range(ndim)]


def mirrored(shape: Sequence[int], origins: Sequence[int]) -> list[int]:
    """The origins for a window of `shape` that has been flipped along every axis."""
    return [-origin - (size + 1) % 2 for size, origin in zip(shape, origins, strict=True)]


def window_of(
    shape: tuple[int, ...], origins: Sequence[int], taps: NDArray[np.intp], mode: Any, cval: Any
) -> Window:
    first = []
    for size, origin in zip(shape, origins, strict=True):
        centre = size // 2 + operator.index(origin)
        if not 0 <= centre < size:
            raise ValueError(f"origin puts the centre outside a filter of size {size}")
        first.append(-centre)
    return Window(shape, tuple(first), taps, boundary_of(mode), float(cval))


def line_window(
    image: Array, axis: int, size: int, origin: int, taps: NDArray[np.intp], mode: Any, cval: Any
) -> Window:
    axis = np.lib.array_utils.normalize_axis_index(axis, image.ndim)
    shape, origins = along(axis, image.ndim, size, 1), along(axis, image.ndim, origin, 0)
    return window_of(shape, origins, taps, mode, cval)


def filter_size(size: Any) -> int:
    if size < 1:
        raise RuntimeError(f"The size of a filter must be at least 1, not {size}")
    return operator.index(size)
