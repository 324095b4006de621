"""Stride arithmetic. Touches no device."""

from __future__ import annotations

import functools
import math
import types
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._kernels.types import DType
from .._runtime.errors import TooLargeError

Shape = tuple[int, ...]
Order = tuple[int, ...]
"""Axes, from the outermost in memory to the innermost."""

MAX_DIMENSIONS = 64
_BYTE_LIMIT = 1 << 63
"""Kernels count in signed 64 bits. Views and recipes take no memory, so nothing else stops them."""


class Layout:
    """Which elements of a buffer an array shows. The numbers count elements.

    Layouts come from `make_layout`, which hands out one object for equal requests while they are
    recent. Caches therefore hash them by identity, and `is` proves that two are equal. Where it
    fails to, callers take the general path.
    """

    __slots__ = ("_order", "dtype", "nbytes", "offset", "shape", "size", "strides")

    def __init__(self, shape: Shape, strides: Shape, offset: int, dtype: DType) -> None:
        self.shape = shape
        self.strides = strides
        self.offset = offset
        self.dtype = dtype
        self.size = math.prod(shape)
        self.nbytes = self.size * dtype.itemsize
        self._order: Order | None = None
        if not 0 < self.nbytes < _BYTE_LIMIT or len(shape) > MAX_DIMENSIONS:
            _check_limits(shape, dtype)

    @property
    def order(self) -> Order:
        """The order of the axes in memory. Those without a stride of their own keep their place."""
        if self._order is None:
            axes = range(len(self.shape))
            movable = [d for d in axes if self.strides[d]]
            by_stride = iter(sorted(movable, key=lambda d: -abs(self.strides[d])))
            self._order = tuple([next(by_stride) if d in movable else d for d in axes])
        return self._order

    @property
    def byte_range(self) -> tuple[int, int]:
        """From the first byte of the lowest element to just past the highest."""
        if not self.size:
            return 0, 0
        low = high = self.offset
        for size, stride in zip(self.shape, self.strides, strict=True):
            if stride < 0:
                low += stride * (size - 1)
            else:
                high += stride * (size - 1)
        return low * self.dtype.itemsize, (high + 1) * self.dtype.itemsize

    def is_dense(self, order: Order) -> bool:
        """Whether the elements follow one another without gaps when walked in `order`."""
        expected = 1
        for d in reversed(order):
            if self.shape[d] > 1 and self.strides[d] != expected:
                return not self.size
            expected *= self.shape[d]
        return True


def check_dimensions(count: int) -> None:
    if count > MAX_DIMENSIONS:
        raise ValueError(f"an array has at most {MAX_DIMENSIONS} dimensions, not {count}")


def _check_limits(shape: Shape, dtype: DType) -> None:
    check_dimensions(len(shape))
    # As in NumPy, an axis of length 0 does not excuse the others.
    if math.prod(filter(None, shape)) * dtype.itemsize >= _BYTE_LIMIT:
        raise TooLargeError(
            f"An array of shape {shape} and dtype {dtype} is too big: even a view must have "
            "fewer than 2**63 bytes. Work in smaller pieces."
        )


_interned = functools.lru_cache(maxsize=1 << 14)(Layout)


def make_layout(shape: Shape, strides: Sequence[int], offset: int, dtype: DType) -> Layout:
    if 0 in shape:
        strides, offset = (0,) * len(shape), 0
    elif 1 in shape:  # The stride of such an axis means nothing, so it must not tell two apart.
        strides = [stride if size > 1 else 0 for size, stride in zip(shape, strides, strict=True)]
    return _interned(shape, tuple(strides), offset, dtype)


def c_order(ndim: int) -> Order:
    return tuple(range(ndim))


def named_order(name: str | None, ndim: int, like: Layout | None = None) -> Order:
    """The order for NumPy's `order=` argument. With `like`, `K` and `A` are allowed too."""
    letter = (name or ("K" if like else "C")).strip().upper()
    fortran = c_order(ndim)[::-1]
    if letter == "C":
        return c_order(ndim)
    if letter == "F":
        return fortran
    if like is None or letter not in ("K", "A"):
        allowed = "'C' or 'F'" if like is None else "'C', 'F', 'A' or 'K'"
        raise ValueError(f"order must be {allowed}, not {name!r}")
    if len(like.shape) != ndim:
        return c_order(ndim)
    if letter == "K":
        return like.order
    return fortran if like.is_dense(fortran) and not like.is_dense(c_order(ndim)) else c_order(ndim)


@functools.lru_cache(maxsize=1024)
def dense(shape: Shape, dtype: DType, order: Order | None = None) -> Layout:
    """The layout of a new array; in C order by default."""
    strides, step = [0] * len(shape), 1
    for d in reversed(c_order(len(shape)) if order is None else order):
        strides[d] = step
        step *= shape[d]
    return make_layout(shape, strides, 0, dtype)


def dense_like(layout: Layout, dtype: DType | None = None) -> Layout:
    return dense(layout.shape, layout.dtype if dtype is None else dtype, layout.order)


def result_order(operands: Sequence[Layout], shape: Shape) -> Order:
    """The order that the operands of an elementwise operation agree on, or else C order."""
    full = (each for each in operands if each.size == math.prod(shape))
    orders = {broadcast(each, shape).order for each in full}
    return orders.pop() if len(orders) == 1 else c_order(len(shape))


def broadcast_shapes(shapes: Sequence[Shape]) -> Shape:
    ndim = max(map(len, shapes), default=0)
    result = []
    for sizes in zip(*[(1,) * (ndim - len(shape)) + shape for shape in shapes], strict=True):
        distinct = set(sizes) - {1}
        if len(distinct) > 1:
            listed = " ".join(map(str, shapes))
            raise ValueError(f"operands could not be broadcast together with shapes {listed}")
        result.append(distinct.pop() if distinct else 1)
    return tuple(result)


def broadcast(layout: Layout, shape: Shape) -> Layout:
    if layout.shape == shape:
        return layout
    new = len(shape) - len(layout.shape)
    if new < 0 or any(a not in (1, b) for a, b in zip(layout.shape, shape[new:], strict=True)):
        raise ValueError(f"could not broadcast an array of shape {layout.shape} to shape {shape}")
    return make_layout(shape, (0,) * new + layout.strides, layout.offset, layout.dtype)


def select_axes(layout: Layout, axes: Iterable[int]) -> Layout:
    """The given axes in the given order: a transposition, or a squeeze of the others."""
    axes = tuple(axes)
    shape = tuple([layout.shape[d] for d in axes])
    return make_layout(shape, [layout.strides[d] for d in axes], layout.offset, layout.dtype)


def reshape(layout: Layout, shape: Shape) -> Layout | None:
    """The same elements in C order under another shape, or None if that takes a copy."""
    if layout.shape == shape:
        return layout
    if not layout.size:
        return dense(shape, layout.dtype)
    old = [pair for pair in zip(layout.shape, layout.strides, strict=True) if pair[0] > 1]
    strides = []
    left, stride = 1, 1  # What remains of the evenly spaced run that is being divided up.
    for size in reversed(shape):
        while left % size:
            old_size, old_stride = old.pop()
            if left == 1:
                stride = old_stride
            elif old_stride != stride * left:
                return None
            left *= old_size
        strides.append(stride)
        left //= size
        stride *= size
    return make_layout(shape, strides[::-1], layout.offset, layout.dtype)


def complex_part(layout: Layout, part: int) -> Layout:
    """The real (0) or imaginary (1) parts of a complex layout."""
    strides = [2 * stride for stride in layout.strides]
    return make_layout(
        layout.shape, strides, 2 * layout.offset + part, np.finfo(layout.dtype).dtype
    )


def reinterpret(layout: Layout, dtype: DType) -> Layout:
    """The same bytes as another dtype. The last axis takes up a difference in their size."""
    old, new = layout.dtype.itemsize, dtype.itemsize
    if old == new:
        return make_layout(layout.shape, layout.strides, layout.offset, dtype)
    if not layout.shape or (layout.size and layout.shape[-1] > 1 and layout.strides[-1] != 1):
        raise ValueError(
            "To change to a dtype of a different size, the last axis must be contiguous. "
            "Use ascontiguousarray(x)."
        )
    in_bytes = [each * old for each in (layout.shape[-1], layout.offset, *layout.strides[:-1])]
    if in_bytes[0] % new:
        raise ValueError(f"The last axis has {in_bytes[0]} bytes, which {dtype} does not divide.")
    if any(each % new for each in in_bytes):
        raise ValueError(f"This view is not aligned for {dtype}. View a copy() of it.")
    length, offset, *strides = (each // new for each in in_bytes)
    return make_layout((*layout.shape[:-1], length), [*strides, 1], offset, dtype)


def may_overlap(a: Layout, b: Layout) -> bool:
    """False only if two layouts of one buffer certainly share no byte."""
    (a_low, a_high), (b_low, b_high) = a.byte_range, b.byte_range
    return a_low < b_high and b_low < a_high


def overlap(a: Layout, b: Layout) -> bool:
    """Whether two layouts of one buffer share a byte. Two columns of a matrix do not."""
    return may_overlap(a, b) and np.shares_memory(_addresses(a), _addresses(b))


def _addresses(layout: Layout) -> NDArray[Any]:
    """A NumPy array with the geometry of `layout` at a made-up address. It must not be read."""
    size = layout.dtype.itemsize
    interface = {
        "version": 3,
        "shape": layout.shape,
        "typestr": layout.dtype.str,
        "strides": tuple(stride * size for stride in layout.strides),
        "data": (4096 + layout.offset * size, True),
    }
    return np.asarray(types.SimpleNamespace(__array_interface__=interface))
