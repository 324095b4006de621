"""Reduces the views of a launch to as few axes as possible; see `cl/fusion/geometry.cl`."""

from __future__ import annotations

from .view import View

ANY = 2
"""Stands for every innermost stride but 0 and 1."""
# Kernels step a little past the last element before they test for the end.
_INT32_LIMIT = 2**31 - 2**24


class Geometry:
    """Views with the same strides form a *class*, for which a kernel works out one position."""

    __slots__ = ("classes", "count", "fits_int32", "sizes", "strides")

    def __init__(
        self, shape: tuple[int, ...], order: tuple[int, ...], destination: View, views: list[View]
    ) -> None:
        """Walk `shape` along the axes in `order`, merging neighbours where all views can."""
        self._walk(shape, order, destination, views)  # Only a method can have C types.

    def _walk(
        self, shape: tuple[int, ...], order: tuple[int, ...], destination: View, views: list[View]
    ) -> None:
        ndim = len(shape)
        if ndim < 2:
            self._walk_line(shape[0] if ndim else 1, destination, views)
            return
        distinct = [aligned(destination.strides, ndim)]
        self.classes: list[int] = [0]
        """The class of each view. That of the destination is 0."""
        highest = destination.offset
        for view in views:
            self.classes.append(_number_among(distinct, aligned(view.strides, ndim)))
            highest = max(highest, abs(view.offset))

        self.sizes: list[int] = []
        """Of the merged axes, outermost first."""
        self.strides: list[list[int]] = []
        """For each of those axes, the stride of each class."""
        self.count = 1
        for axis in order:
            size = shape[axis]
            if size > 1:
                self.count *= size
                self._add_axis(size, [each[axis] for each in distinct])
        if self.count == 1:  # This counts as contiguous, so that it needs no kernel of its own.
            self._add_axis(1, [1] * len(distinct))
        self.fits_int32 = max(self.count, highest + self._reach()) < _INT32_LIMIT

    def _walk_line(self, size: int, destination: View, views: list[View]) -> None:
        """The same for one axis or none, which is what loops over rows and elements launch."""
        first = _only_stride(destination, size)
        distinct, classes = [first], [0]
        highest = destination.offset + abs(first) * size
        for view in views:
            stride = _only_stride(view, size)
            highest = max(highest, abs(view.offset) + abs(stride) * size)
            number = 0
            while number < len(distinct) and distinct[number] != stride:
                number += 1
            if number == len(distinct):
                distinct.append(stride)
            classes.append(number)
        self.classes, self.sizes, self.strides = classes, [size], [distinct]
        self.count, self.fits_int32 = size, max(size, highest) < _INT32_LIMIT

    def _add_axis(self, size: int, strides: list[int]) -> None:
        if self.sizes and _continues(self.strides[-1], strides, size):
            self.sizes[-1] *= size
            self.strides[-1] = strides
        else:
            self.sizes.append(size)
            self.strides.append(strides)

    def _reach(self) -> int:
        """How far any view gets from its first element."""
        farthest = 0
        for number in range(len(self.strides[0])):
            reach = 0
            for axis in range(len(self.sizes)):
                size, stride = self.sizes[axis], self.strides[axis][number]
                reach += (size - 1) * abs(stride)
            farthest = max(farthest, reach)
        return farthest

    def insert_axis(self, place: int, size: int, strides: list[int]) -> None:
        self.sizes.insert(place, size)
        self.strides.insert(place, strides)

    def steps(self) -> list[int]:
        """Each class's innermost stride, as far as a kernel is compiled for it."""
        return [stride if 0 <= stride <= 1 else ANY for stride in self.strides[-1]]

    def has_steps(self, steps: list[int]) -> bool:
        """`self.steps() == steps`, for as many classes."""
        inner = self.strides[-1]
        for number in range(len(steps)):
            stride, step = inner[number], steps[number]
            if step != (stride if 0 <= stride <= 1 else ANY):
                return False
        return True

    def fields(self) -> list[int]:
        """The members of the device's `Geometry`."""
        fields: list[int] = []
        for axis in range(len(self.sizes)):
            add_divisor(fields, self.sizes[axis])
            fields.extend(self.strides[axis])
        return fields


def _only_stride(view: View, size: int) -> int:
    return 1 if size == 1 else view.strides[0] if view.strides else 0


def aligned(strides: tuple[int, ...], ndim: int) -> tuple[int, ...]:
    """The strides of a view that is broadcast to `ndim` axes."""
    return strides if len(strides) == ndim else (0,) * (ndim - len(strides)) + strides


def _number_among(distinct: list[tuple[int, ...]], strides: tuple[int, ...]) -> int:
    for number in range(len(distinct)):
        if distinct[number] is strides or distinct[number] == strides:
            return number
    distinct.append(strides)
    return len(distinct) - 1


def _continues(outer: list[int], inner: list[int], size: int) -> bool:
    """Whether one step along an outer axis is `size` steps along an inner one, in every class."""
    for number in range(len(inner)):
        long_step, short_step = outer[number], inner[number]
        if long_step != short_step * size:
            return False
    return True


def add_divisor(fields: list[int], divisor: int) -> None:
    """Append the members of the device's `Divisor`, by Granlund and Montgomery's method.

    Below 2**31, `n // divisor == (mul_hi(n, magic) + n) >> shift`. Larger ones are not used so.
    """
    shift, power, magic = 0, 1, 0
    if divisor <= 0x7FFFFFFF:
        while power < divisor:
            shift, power = shift + 1, power * 2
        magic = (power - divisor) * 0x10000 * 0x10000 // divisor + 1
    fields.append(divisor)
    fields.append(magic - 0x10000 * (magic >> 31) * 0x10000)  # The same bits in a signed int.
    fields.append(shift)


def divisor_fields(divisor: int) -> list[int]:
    fields: list[int] = []
    add_divisor(fields, divisor)
    return fields
