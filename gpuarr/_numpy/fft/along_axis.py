"""Fourier transforms along one axis. The arguments have been checked, and no array is empty."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._core.access import block_of, context_of, layout_of
from ..._core.array import Array
from ..._core.assignment import converted
from ..._core.layout import Layout, Order, Shape, dense
from ..._core.operations import holding, uninitialised
from ..._core.write import resident
from ..._kernels.fft import launch, lengths
from ..._kernels.fft.launch import FROM_REAL, TO_REAL, Request
from ..._kernels.types import DType
from ..._runtime import budget
from ..manipulation.shapes import flip, moveaxis
from ..math.elementwise import conj

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context

_KEPT_CHIRPS = 4
_KEPT_CHIRP_BYTES = 4 << 20


def complex_to_complex(
    array: Array, dtype: DType, n: int, axis: int, inverse: bool, scale: float
) -> Array:
    """The result has the complex `dtype`, and the memory order of `array`."""
    if not lengths.is_smooth(n):
        return _by_convolution(array, dtype, n, axis, inverse, scale)
    context, order = context_of(array), layout_of(array).order
    request, layout = _complex_work(array.shape, order, dtype, n, axis, inverse)
    with context.lock:
        source = _buffer(_fitted(array, dtype, n, axis, order))
        buffer = launch.transform(context, request, scale, *source)
    return holding(context, buffer, layout)


@functools.lru_cache(maxsize=256)
def _complex_work(
    given: Shape, order: Order, dtype: DType, n: int, axis: int, inverse: bool
) -> tuple[Request, Layout]:
    """What the kernels are asked, and the layout of the result."""
    shape, place = with_length(given, axis, n), order.index(axis)
    outer, inner = (
        math.prod(shape[d] for d in axes) for axes in (order[:place], order[place + 1 :])
    )
    return Request(dtype, outer, n, inner, inverse), dense(shape, dtype, order)


@functools.lru_cache(maxsize=256)
def _real_work(
    context: Context, given: Shape, order: Order, dtype: DType, n: int, axis: int, kind: int
) -> tuple[Request, Layout, Order, bool]:
    """As `_complex_work`, with the order that makes `axis` rows, and whether they take one pass."""
    order = (*(d for d in order if d != axis), axis)
    request = Request(dtype, math.prod(given) // given[axis], n // 2, 1, kind == TO_REAL, kind)
    if kind == TO_REAL:
        layout = dense(with_length(given, axis, n), real_dtype(dtype), order)
    else:
        layout = dense(with_length(given, axis, n // 2 + 1), dtype, order)
    is_one_pass = n // 2 <= launch.longest_row(context, dtype) and lengths.is_smooth(n // 2)
    return request, layout, order, is_one_pass


@functools.cache
def real_dtype(dtype: DType) -> DType:
    return np.finfo(dtype).dtype


def real_to_complex(array: Array, dtype: DType, n: int, axis: int, scale: float) -> Array:
    """The forward transform's first n // 2 + 1 elements."""
    if n % 2:
        full = complex_to_complex(array, dtype, n, axis, False, scale)
        if not lengths.is_smooth(n):  # The convolution leaves a rounding error there.
            _part(full, axis, 0, 1).imag[...] = 0
        return _in_order(_part(full, axis, 0, n // 2 + 1), layout_of(array).order)

    context, given, real = context_of(array), layout_of(array).order, real_dtype(dtype)
    request, layout, order, is_one_pass = _real_work(
        context, array.shape, given, dtype, n, axis, FROM_REAL
    )
    rows = _fitted(array, real, n, axis, order)
    if layout_of(rows).offset % 2:  # Its pairs are not aligned as complex numbers.
        rows = converted(rows, real, order)
    with context.lock:
        if is_one_pass:
            buffer, offset = _buffer(rows)
            buffer = launch.transform(context, request, scale / 2, buffer, offset // 2)
        else:
            pairs = rows.transpose(order).reshape(-1, n).view(dtype)
            spectra = complex_to_complex(pairs, dtype, n // 2, 1, False, scale / 2)
            buffer = launch.convert_real_rows(context, request, *_buffer(spectra))
    result = holding(context, buffer, layout)
    return result if order == given else _in_order(result, given)


def complex_to_real(array: Array, dtype: DType, n: int, axis: int, scale: float) -> Array:
    """The inverse of `real_to_complex`. `dtype` is the complex one to compute in."""
    if n % 2:
        full = complex_to_complex(_mirrored(array, dtype, n, axis), dtype, n, axis, True, scale)
        return _in_order(full.real, layout_of(array).order)

    context, given = context_of(array), layout_of(array).order
    request, layout, order, is_one_pass = _real_work(
        context, array.shape, given, dtype, n, axis, TO_REAL
    )
    with context.lock:
        source = _buffer(_fitted(array, dtype, n // 2 + 1, axis, order))
        if is_one_pass:
            buffer = launch.transform(context, request, scale, *source)
        else:
            buffer = launch.convert_real_rows(context, request, *source)
            spectra = holding(context, buffer, dense((request.outer, n // 2), dtype))
            buffer = resident(complex_to_complex(spectra, dtype, n // 2, 1, True, scale))
    result = holding(context, buffer, layout)
    return result if order == given else _in_order(result, given)


def with_length(shape: Shape, axis: int, length: int) -> Shape:
    return (*shape[:axis], length, *shape[axis + 1 :])


def _by_convolution(
    array: Array, dtype: DType, n: int, axis: int, inverse: bool, scale: float
) -> Array:
    """Bluestein's method: since 2jk = j² + k² - (k - j)², a transform is a convolution."""
    padded = lengths.fast_length(2 * n - 1)
    make = _kept_chirp if padded * dtype.itemsize <= _KEPT_CHIRP_BYTES else _chirp
    chirp, response = make(context_of(array), dtype, n, padded, inverse)
    lines = moveaxis(_part(array, axis, 0, n), axis, -1)
    work = lines.astype(dtype, copy=False) * chirp[: lines.shape[-1]]
    last = array.ndim - 1
    work = complex_to_complex(work, dtype, padded, last, False, 1) * response
    work = complex_to_complex(work, dtype, padded, last, True, scale)
    return _in_order(moveaxis(work[..., :n] * chirp, -1, axis), layout_of(array).order)


def _chirp(
    context: Context, dtype: DType, n: int, padded: int, inverse: bool
) -> tuple[Array, Array]:
    """The factors before and after the convolution, and the spectrum of its filter."""
    buffer = launch.chirp(context, dtype, n, padded, inverse)
    taps = holding(context, buffer, dense((padded,), dtype))
    factors = conj(taps[:n])
    resident(factors)  # As a recipe, it would keep all of `taps` for as long as it is kept.
    return factors, complex_to_complex(taps, dtype, padded, 0, False, 1 / padded)


_kept_chirp = functools.lru_cache(maxsize=_KEPT_CHIRPS)(_chirp)


def _forget_constants(_context: Context) -> None:
    _kept_chirp.cache_clear()
    launch.forget_tables()


budget.reclaimers.append(_forget_constants)


def _mirrored(half: Array, dtype: DType, n: int, axis: int) -> Array:
    """The whole spectrum of a real signal of odd length."""
    half = _part(half, axis, 0, n // 2 + 1)
    full = _padded(half, dtype, n, axis, layout_of(half).order)
    _part(full, axis, 0, 1).imag[...] = 0
    given = half.shape[axis]
    _part(full, axis, n - given + 1, n)[...] = conj(flip(_part(half, axis, 1, given), axis))
    return full


def _fitted(array: Array, dtype: DType, n: int, axis: int, order: Order) -> Array:
    """The array, cut or padded to `n` elements, dense in `order`; a copy only if that takes one."""
    if array.shape[axis] < n:
        return _padded(array, dtype, n, axis, order)
    if array.shape[axis] > n:
        array = _part(array, axis, 0, n)
    is_ready = array.dtype == dtype and layout_of(array).is_dense(order)
    return array if is_ready else converted(array, dtype, order)


def _padded(array: Array, dtype: DType, n: int, axis: int, order: Order) -> Array:
    layout = dense(with_length(array.shape, axis, n), dtype, order)
    result = uninitialised(context_of(array), layout)
    _part(result, axis, 0, array.shape[axis])[...] = array
    _part(result, axis, array.shape[axis], n)[...] = 0
    return result


def _in_order(array: Array, order: Order) -> Array:
    """A result that is dense in `order` and owns all of its storage."""
    is_whole = array.nbytes == block_of(array).nbytes
    is_ready = is_whole and layout_of(array).is_dense(order)
    return array if is_ready else converted(array, array.dtype, order)


def _part(array: Array, axis: int, start: int, stop: int) -> Array:
    key: Any = (*(slice(None),) * axis, slice(start, stop))
    return array[key]


def _buffer(array: Array) -> tuple[Buffer, int]:
    """The caller holds the device's lock until it has launched what reads the buffer."""
    return resident(array), layout_of(array).offset
