"""Diagonals and triangles of matrices. Those that are computed from positions fuse."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike

from ..._core.access import context_of, layout_of, view_of, with_access
from ..._core.array import READ_ONLY, Array
from ..._core.layout import Layout, broadcast, dense, dense_like, make_layout
from ..._core.lookup import INDEX_DTYPE
from ..._core.node import position
from ..._core.operations import as_array, deferred
from ..._runtime.device import context_for
from ..indexing.selection import where
from ..manipulation.orders import in_order, iteration_order
from ..manipulation.shapes import broadcast_to, ravel
from .arrays import DeviceLike, asarray, device_like, new_layout, zeros

if TYPE_CHECKING:
    from ..._runtime.context import Context


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """Ones on diagonal `k`, and zeros elsewhere."""
    context = context_for(device_like(like, device))
    layout = new_layout(context, (N, N if M is None else M), dtype, float, order)
    numbers, wanted = _number_diagonals(context, layout, k)
    return (numbers == wanted).astype(layout.dtype)


def identity(
    n: int, dtype: DTypeLike | None = None, *, device: DeviceLike = None, like: Any = None
) -> Array:
    """The square identity matrix."""
    return eye(n, dtype=dtype, device=device, like=like)


def tri(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike = None,
    like: Any = None,
) -> Array:
    """Ones on and below diagonal `k`, and zeros above it."""
    context = context_for(device_like(like, device))
    layout = new_layout(context, (N, N if M is None else M), dtype, float, "C")
    numbers, last = _number_diagonals(context, layout, k)
    return (numbers <= last).astype(layout.dtype)


def tril(m: Any, k: int = 0) -> Array:
    """A copy of each matrix with zeros above diagonal `k`."""
    array = _as_matrices(m)
    numbers, last = _number_diagonals(context_of(array), _triangle_layout(array), k)
    return _masked(array, numbers <= last)


def triu(m: Any, k: int = 0) -> Array:
    """A copy of each matrix with zeros below diagonal `k`."""
    array = _as_matrices(m)
    numbers, first = _number_diagonals(context_of(array), _triangle_layout(array), k)
    return _masked(array, numbers >= first)


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view of a diagonal, which becomes the last axis."""
    array = as_array(a)
    return with_access(array, READ_ONLY, _diagonal(layout_of(array), offset, axis1, axis2))


def diag(v: Any, k: int = 0) -> Array:
    """Diagonal `k` of a matrix, or the matrix that has a vector as that diagonal."""
    array = as_array(v)
    if array.ndim == 2:
        return diagonal(array, k)
    if array.ndim != 1:
        raise ValueError(f"Input must be 1- or 2-d, not {array.ndim}-d.")
    side = array.size + abs(k)
    result = zeros((side, side), array.dtype, device=array.device)
    view_of(result, _diagonal(layout_of(result), k, 0, 1))[...] = array
    return result


def diagflat(v: Any, k: int = 0) -> Array:
    """The matrix that has the elements of `v` as diagonal `k`."""
    return diag(ravel(v), k)


def fill_diagonal(a: Array, val: Any, wrap: bool = False) -> None:
    """Set the main diagonal, in place. With `wrap`, it starts again further down a tall matrix."""
    if not isinstance(a, Array):
        raise TypeError(f"fill_diagonal changes a gpuarr array, not a {type(a).__name__}")
    if a.ndim < 2:
        raise ValueError("array must be at least 2-d")
    if a.ndim > 2 and len(set(a.shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")
    layout = layout_of(a)
    wraps = wrap and a.shape[0] > a.shape[1]
    length = len(range(0, a.size, a.shape[1] + 1)) if wraps else min(a.shape)
    if np.ndim(val):  # Too few values are repeated, and too many are cut.
        val = ravel(val if isinstance(val, Array) else asarray(val, a.dtype, device=a.device))
        if not val.size:
            return
        if val.size < length:
            val = ravel(broadcast_to(val, (-(-length // val.size), val.size)))
        val = val[:length]
    if wraps:
        a.flat[:: a.shape[1] + 1] = val
    else:
        view_of(a, make_layout((length,), [sum(layout.strides)], layout.offset, a.dtype))[...] = val


def trace(
    a: Any,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
) -> Array:
    """The sum along a diagonal."""
    return diagonal(a, offset, axis1, axis2).sum(-1, dtype, out)


def _as_matrices(x: Any) -> Array:
    """As in NumPy, a vector stands for the square matrix that has it in every row."""
    array = as_array(x)
    if not array.ndim:
        raise ValueError("a triangle needs an array of at least one dimension")
    return array if array.ndim > 1 else broadcast_to(array, array.shape * 2)


def _triangle_layout(array: Array) -> Layout:
    """NumPy combines the array with a mask in C order, which has a say in the result's order."""
    mask = broadcast(dense(array.shape[-2:], array.dtype), array.shape)
    return dense(array.shape, array.dtype, iteration_order([mask, layout_of(array)]))


def _masked(array: Array, mask: Array) -> Array:
    return in_order(where(mask, array, array.dtype.type(0)), layout_of(mask).order)


def _number_diagonals(context: Context, layout: Layout, k: int) -> tuple[Array, int]:
    """The number of the diagonal that each element is on, and that of diagonal `k`.

    The numbers start at 1 in the bottom left corner, since a position cannot be negative.
    """
    *stack, rows, columns = layout.shape
    numbering = make_layout(layout.shape, [0] * len(stack) + [-1, 1], rows, INDEX_DTYPE)
    numbers = deferred(context, position(numbering), dense_like(layout, INDEX_DTYPE))
    return numbers, rows + max(-rows, min(operator.index(k), columns))


def _diagonal(layout: Layout, offset: int, axis1: int, axis2: int) -> Layout:
    shape, strides, offset = layout.shape, layout.strides, operator.index(offset)
    if len(shape) < 2:
        raise ValueError("diag requires an array of at least two dimensions")
    down, across = normalize_axis_tuple((axis1, axis2), len(shape))
    row, column = max(-offset, 0), max(offset, 0)
    length = max(0, min(shape[down] - row, shape[across] - column))
    others = [d for d in range(len(shape)) if d not in (down, across)]
    return make_layout(
        (*(shape[d] for d in others), length),
        [*(strides[d] for d in others), strides[down] + strides[across]],
        layout.offset + row * strides[down] + column * strides[across],
        layout.dtype,
    )
