"""Packing bits into bytes, and swapping bytes."""

from __future__ import annotations

import functools
import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.layout import named_order
from ..._core.lookup import counting
from ..._core.operations import as_array
from ..creation.arrays import zeros
from .orders import in_order
from .shapes import along, expand_dims, reshape


def packbits(a: Any, /, axis: int | None = None, bitorder: str = "big") -> Array:
    """Each eight elements along an axis as the bits of a uint8. The last is filled with zeros."""
    given = as_array(a)
    if given.dtype.kind not in "biu":
        raise TypeError("Expected an input array of integer or boolean data type")
    array, axis = _with_axis(given, axis)
    bits = _with_length(array, axis, -(-array.shape[axis] // 8) * 8)
    shifted = (
        along(bits, axis, slice(place, None, 8)).astype(bool).astype(np.uint8) << shift
        for place, shift in enumerate(range(8)[:: -1 if _is_big(bitorder) else 1])
    )
    return _ordered_like(array, functools.reduce(operator.or_, shifted))


def unpackbits(
    a: Any, /, axis: int | None = None, count: int | None = None, bitorder: str = "big"
) -> Array:
    """The bits of each uint8 along an axis. `count` is how many to keep or, below 0, to drop."""
    given = as_array(a)
    if given.dtype != np.uint8:
        raise TypeError("Expected an input array of unsigned byte data type")
    array, axis = _with_axis(given, axis)
    length = 8 * array.shape[axis]
    count = length if count is None else operator.index(count)
    if count < -length:
        raise ValueError("-count larger than number of elements")
    places = counting(array, (8, *(1,) * (array.ndim - 1 - axis))).astype(np.uint8)
    bits = expand_dims(array, axis + 1) >> (7 - places if _is_big(bitorder) else places) & 1
    bits = reshape(bits, (*array.shape[:axis], length, *array.shape[axis + 1 :]))
    return _ordered_like(array, _with_length(bits, axis, count if count >= 0 else length + count))


def byteswap(array: Array, inplace: bool) -> Array:
    """`Array.byteswap`. The two parts of a complex number are swapped separately."""
    with context_of(array).lock:
        result = array if inplace else array.copy("A")
        if array.itemsize > 1:
            for part in (result.real, result.imag) if array.dtype.kind == "c" else (result,):
                words, last = part[...].view(f"u{part.itemsize}"), 8 * (part.itemsize - 1)
                moved = ((words >> bit & 255) << last - bit for bit in range(0, last + 1, 8))
                words[...] = functools.reduce(operator.or_, moved)
    return result


def _is_big(bitorder: str) -> bool:
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder must be 'big' or 'little', not {bitorder!r}")
    return bitorder == "big"


def _with_axis(array: Array, axis: int | None) -> tuple[Array, int]:
    if axis is None or not array.ndim:
        array = reshape(array, -1)
    return array, normalize_axis_index(axis or 0, array.ndim)


def _with_length(array: Array, axis: int, length: int) -> Array:
    """Cut short, or continued with zeros."""
    if length <= array.shape[axis]:
        return along(array, axis, slice(length))
    shape = (*array.shape[:axis], length, *array.shape[axis + 1 :])
    result = zeros(shape, array.dtype, device=array.device)
    along(result, axis, slice(array.shape[axis]))[...] = array
    return result


def _ordered_like(operand: Array, result: Array) -> Array:
    return in_order(result, named_order("A", operand.ndim, layout_of(operand)))
