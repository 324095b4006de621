"""Which bytes of host memory a NumPy array covers, and where they are once the gaps are closed.

Touches no device.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

Axis = tuple[int, int]
"""A size, and a stride in bytes."""


def address(array: NDArray[Any]) -> int:
    return array.__array_interface__["data"][0]  # type: ignore[no-any-return]


def in_memory_order(array: NDArray[Any]) -> NDArray[Any]:
    """A view of each element of a non-empty array once, by rising address."""
    key: Any = (*(slice(None, None, -1 if stride < 0 else 1) for stride in array.strides), ...)
    forwards = array[key]
    axes = _merged(zip(forwards.shape, forwards.strides, strict=True), adjacent_too=False)
    shape, strides = zip(*axes or [(1, array.itemsize)], strict=True)
    return as_strided(forwards, shape, strides)


def _merged(axes: Iterable[Axis], *, adjacent_too: bool) -> list[Axis]:
    """Outermost first, with axes that overlap, as those of a sliding window do, joined into one.

    With `adjacent_too`, so are axes of which one starts where the other ends.
    """
    result: list[Axis] = []
    for stride, size in sorted((stride, size) for size, stride in axes if size > 1 and stride):
        if result:
            inner_size, inner_stride = result[-1]
            steps, rest = divmod(stride, inner_stride)
            if not rest and steps < inner_size + adjacent_too:
                result[-1] = inner_size + (size - 1) * steps, inner_stride
                continue
        result.append((size, stride))
    return result[::-1]


class Footprint:
    """The bytes that a non-empty array covers, as axes of a size and a stride, outermost first.

    A byte's "digits" are its indices along those axes. A view is inside the footprint if the digits
    of all its bytes are in range, and the digits give a byte's place in a copy without gaps.
    """

    def __init__(self, array: NDArray[Any]) -> None:
        self.array = array
        self.elements = in_memory_order(array)
        self._start = address(self.elements)
        axes = zip(self.elements.shape, self.elements.strides, strict=True)
        self._axes = _merged([*axes, (array.itemsize, 1)], adjacent_too=True) or [(1, 1)]
        sizes = [size for size, _ in self._axes]
        self._packed_strides = [math.prod(sizes[d + 1 :]) for d in range(len(sizes))]

        self.is_nested = math.prod(sizes) == self.elements.nbytes
        """False for strides that interleave, which only `as_strided` and its relatives make."""
        extent = 1
        for size, stride in reversed(self._axes):
            self.is_nested &= stride >= extent
            extent += (size - 1) * stride

    def contains(self, view: NDArray[Any]) -> bool:
        return np.may_share_memory(self.elements, view) and self.locate(view) is not None

    def locate(self, view: NDArray[Any]) -> tuple[int, list[int]] | None:
        """The offset and strides of `view`, in bytes, among this array's bytes without the gaps.

        There are none unless the view is wholly inside.
        """
        start = address(view) - self._start
        origin = self._digits(start)
        if origin is None:
            return None
        # Follow each of the view's axes to its end, and note how far each digit moves.
        lowest, highest = origin.copy(), origin.copy()
        strides = []
        # The bytes of one element are a last axis, so that they are checked too.
        for size, stride in zip((*view.shape, view.itemsize), (*view.strides, 1), strict=True):
            second = self._digits(start + stride * (size > 1))
            if second is None:
                return None
            step = [to - at for to, at in zip(second, origin, strict=True)]
            for place, change in enumerate(step):
                (lowest if change < 0 else highest)[place] += change * (size - 1)
            strides.append(self._packed(step))
        fits = all(digit < size for digit, (size, _) in zip(highest, self._axes, strict=True))
        return (self._packed(origin), strides[:-1]) if fits and min(lowest) >= 0 else None

    def _digits(self, offset: int) -> list[int] | None:
        digits = []
        for size, stride in self._axes:
            digit, offset = divmod(offset, stride)
            if not 0 <= digit < size:
                return None
            digits.append(digit)
        return None if offset else digits

    def _packed(self, digits: list[int]) -> int:
        return sum(digit * s for digit, s in zip(digits, self._packed_strides, strict=True))
