"""The functions of `gpuarr.fft`: NumPy's arguments and dtype rules."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import as_array
from ..._kernels.fft.launch import LONGEST
from ..._kernels.types import DType, value_dtype
from ..creation.arrays import DeviceLike, zeros_like
from ..creation.ranges import arange
from ..data_types.casting import as_dtype
from ..indexing.selection import where
from ..manipulation.rearranging import roll
from ..manipulation.shapes import checked_axes
from ..math.elementwise import conj
from ..ufuncs.output import deliver
from .along_axis import (
    complex_to_complex,
    complex_to_real,
    real_dtype,
    real_to_complex,
    with_length,
)

if TYPE_CHECKING:
    from ..._runtime.context import Context

_Ints: TypeAlias = Sequence[int] | None
_Norm: TypeAlias = str | None
_Out: TypeAlias = Array | None
_Step: TypeAlias = tuple[int | None, int]
"""The `n` and `axis` of a one-dimensional transform."""

_FORWARD_POWERS = {"backward": 0.0, "ortho": 0.5, "forward": 1.0}
"""A forward transform is divided by this power of its length, and an inverse by the rest."""


def fft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The discrete Fourier transform along an axis, which is cut or padded with zeros to `n`."""
    return deliver(_complex(as_array(a), [(n, axis)], _power(norm), inverse=False), out)


def ifft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The inverse of `fft`."""
    return deliver(_complex(as_array(a), [(n, axis)], 1 - _power(norm), inverse=True), out)


def rfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The `n // 2 + 1` non-negative frequencies of a real signal's transform."""
    return deliver(_from_real(as_array(a), n, axis, _power(norm)), out)


def irfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The inverse of `rfft`. `n` is the length of the result, which is even by default."""
    return deliver(_to_real(as_array(a), n, axis, 1 - _power(norm)), out)


def hfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The real transform of a signal with Hermitian symmetry, given its first half."""
    array = as_array(a)
    half = conj(array) if array.dtype.kind == "c" else array
    return deliver(_to_real(half, n, axis, _power(norm)), out)


def ihfft(
    a: Any, n: int | None = None, axis: int = -1, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The inverse of `hfft`."""
    return deliver(conj(_from_real(as_array(a), n, axis, 1 - _power(norm))), out)


def fftn(
    a: Any, s: _Ints = None, axes: _Ints = None, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """`fft` along several axes, by default all, with the lengths `s`."""
    array = as_array(a)
    return deliver(_complex(array, _steps(array, s, axes)[::-1], _power(norm), inverse=False), out)


def ifftn(
    a: Any, s: _Ints = None, axes: _Ints = None, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The inverse of `fftn`."""
    array, power = as_array(a), 1 - _power(norm)
    return deliver(_complex(array, _steps(array, s, axes)[::-1], power, inverse=True), out)


def rfftn(
    a: Any, s: _Ints = None, axes: _Ints = None, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """`rfft` along the last of `axes`, and `fft` along the others."""
    array, power = as_array(a), _power(norm)
    others, last = _split_last(_steps(array, s, axes))
    return deliver(
        _complex(_from_real(array, *last, power), others[::-1], power, inverse=False), out
    )


def irfftn(
    a: Any, s: _Ints = None, axes: _Ints = None, norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The inverse of `rfftn`. `s` is the shape of the result along `axes`."""
    array, power = as_array(a), 1 - _power(norm)
    others, (n, axis) = _split_last(_steps(array, s, axes))
    half = _complex(array, others, power, inverse=True)
    return deliver(_to_real(half, None if s is None else n, axis, power), out)


def fft2(
    a: Any, s: _Ints = None, axes: _Ints = (-2, -1), norm: _Norm = "backward", out: _Out = None
) -> Array:
    """`fftn`, by default along the last two axes."""
    return fftn(a, s, axes, norm, out)


def ifft2(
    a: Any, s: _Ints = None, axes: _Ints = (-2, -1), norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The inverse of `fft2`."""
    return ifftn(a, s, axes, norm, out)


def rfft2(
    a: Any, s: _Ints = None, axes: _Ints = (-2, -1), norm: _Norm = "backward", out: _Out = None
) -> Array:
    """`rfftn`, by default along the last two axes."""
    return rfftn(a, s, axes, norm, out)


def irfft2(
    a: Any, s: _Ints = None, axes: _Ints = (-2, -1), norm: _Norm = "backward", out: _Out = None
) -> Array:
    """The inverse of `rfft2`."""
    return irfftn(a, s, axes, norm, out)


def fftfreq(
    n: int, d: Any = 1.0, device: DeviceLike = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each element of `fft`'s result, for `n` samples that are `d` apart."""
    n = _sample_count(n)
    cycles = arange(n, device=_device_of(d, device))
    return _frequencies(where(cycles < (n + 1) // 2, cycles, cycles - n), n * d, dtype)


def rfftfreq(
    n: int, d: Any = 1.0, device: DeviceLike = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each element of `rfft`'s result."""
    n = _sample_count(n)
    return _frequencies(arange(n // 2 + 1, device=_device_of(d, device)), n * d, dtype)


def fftshift(x: Any, axes: int | _Ints = None) -> Array:
    """Move the zero frequency to the middle of `axes`, by default all."""
    return _shifted(as_array(x), axes, operator.pos)


def ifftshift(x: Any, axes: int | _Ints = None) -> Array:
    """The inverse of `fftshift`."""
    return _shifted(as_array(x), axes, operator.neg)


def _complex(array: Array, steps: Sequence[_Step], power: float, *, inverse: bool) -> Array:
    for n, axis in steps:
        axis = normalize_axis_index(axis, array.ndim)
        n, dtype = _length(array.shape[axis] if n is None else n), _promoted(array, 1j)
        if array.size:
            array = complex_to_complex(array, dtype, n, axis, inverse, n**-power)
        else:
            array = zeros_like(array, dtype, shape=with_length(array.shape, axis, n))
    return array


def _from_real(array: Array, n: int | None, axis: int, power: float) -> Array:
    if array.dtype.kind == "c":
        raise TypeError(
            f"This transform takes real input, not {array.dtype}. Use fft or fftn, or pass x.real."
        )
    axis = normalize_axis_index(axis, array.ndim)
    n, dtype = _length(array.shape[axis] if n is None else n), _promoted(array, 1j)
    if not array.size:
        return zeros_like(array, dtype, shape=with_length(array.shape, axis, n // 2 + 1))
    return real_to_complex(array, dtype, n, axis, n**-power)


def _to_real(array: Array, n: int | None, axis: int, power: float) -> Array:
    axis = normalize_axis_index(axis, array.ndim)
    n = _length(2 * (array.shape[axis] - 1) if n is None else n)
    dtype = real_dtype(_promoted(array, 1.0))
    if not array.size:
        return zeros_like(array, dtype, shape=with_length(array.shape, axis, n))
    result = complex_to_real(array, _promoted(array, 1j), n, axis, n**-power)
    return as_dtype(result, dtype)


def _promoted(array: Array, number: complex) -> DType:
    return _common_dtype(array.dtype, number, context_of(array))


@functools.lru_cache(maxsize=256)
def _common_dtype(dtype: DType, number: complex, context: Context) -> DType:
    return dtypes.chosen(None, np.result_type(dtype, number), context)


def _length(n: int) -> int:
    n = operator.index(n)
    if not 1 <= n <= LONGEST:
        raise ValueError(
            f"Invalid number of FFT data points ({n}) specified. It must be from 1 to {LONGEST:,}."
        )
    return n


def _power(norm: _Norm) -> float:
    if norm is None or norm == "backward":
        return 0.0
    name = str(norm).strip().lower()
    if name not in _FORWARD_POWERS:
        raise ValueError(
            f'Invalid norm value {norm!r}; should be "backward", "ortho" or "forward".'
        )
    return _FORWARD_POWERS[name]


def _steps(array: Array, s: _Ints, axes: _Ints) -> list[_Step]:
    if axes is None:
        axes = tuple(range(-(array.ndim if s is None else len(s)), 0))
    if s is None:
        s = [-1] * len(axes)
    if len(s) != len(axes):
        raise ValueError(f"Shape and axes have different lengths: s={s}, axes={axes}.")
    chosen = checked_axes(axes, array.ndim, may_repeat=True)
    return [(array.shape[d] if n == -1 else n, d) for n, d in zip(s, chosen, strict=True)]


def _split_last(steps: list[_Step]) -> tuple[list[_Step], _Step]:
    if not steps:
        raise IndexError("A real transform needs at least one axis.")
    return steps[:-1], steps[-1]


def _sample_count(n: int) -> int:
    if not isinstance(n, int | np.integer) or n < 0:
        raise ValueError(f"n should be a positive integer, not {n!r}")
    return int(n)


def _device_of(spacing: Any, device: DeviceLike) -> DeviceLike:
    return spacing.device if device is None and isinstance(spacing, Array) else device


def _frequencies(cycles: Array, duration: Any, dtype: DTypeLike | None) -> Array:
    target = dtypes.chosen(dtype, float, context_of(cycles))
    if target.kind != "f":
        raise ValueError(f"Frequencies need a real floating dtype, not {target}.")
    values: Array = cycles.astype(value_dtype(target)) * (1.0 / duration)
    return values.astype(target, copy=False)


def _shifted(array: Array, axes: int | _Ints, direction: Callable[[int], int]) -> Array:
    named = range(array.ndim) if axes is None else axes
    chosen = normalize_axis_tuple(named, array.ndim, allow_duplicate=True)
    return roll(array, [direction(array.shape[d] // 2) for d in chosen], chosen)
