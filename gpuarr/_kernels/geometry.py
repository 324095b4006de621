"""Reduces the views of a launch to as few axes as possible; see `cl/fusion/geometry.cl`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from .codegen import listing

# Kernels step a little past the last element before they test for the end.
_INT32_LIMIT = 2**31 - 2**24


class View(Protocol):
    """Elements of a buffer. The numbers count elements."""

    def __hash__(self) -> int: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def offset(self) -> int: ...


class Contiguous(NamedTuple):
    """A whole buffer, as a vector."""

    shape: tuple[int, ...]
    strides: tuple[int, ...] = (1,)
    offset: int = 0


class Axis(NamedTuple):
    size: int
    strides: tuple[int, ...]
    """One for each view."""


class Geometry(NamedTuple):
    offsets: tuple[int, ...]
    axes: tuple[Axis, ...]
    """Outermost first."""

    @classmethod
    def of(cls, views: Sequence[View], order: Iterable[int]) -> Geometry:
        """Walk views of one shape along the axes in `order`, merging neighbours where all can."""
        axes: list[Axis] = []
        for position in order:
            size = views[0].shape[position]
            if size == 1:
                continue
            strides = tuple([view.strides[position] for view in views])
            if axes and axes[-1].strides == tuple([stride * size for stride in strides]):
                size *= axes.pop().size
            axes.append(Axis(size, strides))
        # A single element counts as contiguous, so that it needs no kernel of its own.
        axes = axes or [Axis(1, (1,) * len(views))]
        return cls(tuple([view.offset for view in views]), tuple(axes))

    @classmethod
    def of_inputs(cls, views: Sequence[View | None], order: Iterable[int], count: int) -> Geometry:
        """For a kernel that stores through no view. Any other can stand in for the destination."""
        walked = [view for view in views if view is not None]
        return (
            cls.of([walked[0], *walked], order) if walked else cls.of([Contiguous((count,))], [0])
        )

    @property
    def count(self) -> int:  # type: ignore[override]
        return math.prod([axis.size for axis in self.axes])

    @property
    def steps(self) -> tuple[int | str, ...]:
        """Each view's innermost stride, as far as a kernel is compiled for it."""
        return tuple([stride if stride in (0, 1) else "ANY" for stride in self.axes[-1].strides])

    @property
    def fits_int32(self) -> bool:
        ends = (
            offset + sum([(size - 1) * max(strides[view], 0) for size, strides in self.axes])
            for view, offset in enumerate(self.offsets)
        )
        return max(self.count, *ends) < _INT32_LIMIT

    def fields(self) -> list[int]:
        """The members of the device's `Geometry`."""
        fields = list(self.offsets)
        for size, strides in self.axes:
            fields += (*divisor_fields(size), *strides)
        return fields


def geometry_defines(rank: int, steps: Sequence[int | str], index_bits: int) -> dict[str, object]:
    return {
        "RANK": rank,
        "INDEX_BITS": index_bits,
        "VIEW_COUNT": len(steps),
        "VIEWS(X)": listing(enumerate(steps)),
    }


def divisor_fields(divisor: int) -> tuple[int, int, int]:
    """The members of the device's `Divisor`, by Granlund and Montgomery's method.

    Below 2**31, `n // divisor == (mul_hi(n, magic) + n) >> shift`.
    """
    shift = (divisor - 1).bit_length()
    return divisor, (((1 << shift) - divisor) << 32) // divisor + 1, shift
