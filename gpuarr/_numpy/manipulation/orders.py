"""The memory order of results.

Programs depend on NumPy's choice without saying so: it decides whether `reshape` and `ravel` give
a view, and so whether a write through them is kept.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence

from ..._core.access import layout_of
from ..._core.array import Array
from ..._core.assignment import converted
from ..._core.layout import Layout, Order, Shape, c_order


def in_order(result: Array, order: Order | None = None) -> Array:
    """A new result with its axes in the given order, by default C's. The copy is a lazy one."""
    order = c_order(result.ndim) if order is None else order
    return result if layout_of(result).is_dense(order) else converted(result, result.dtype, order)


def joining_order(parts: Sequence[Layout]) -> Order:
    """The order that `numpy.concatenate` picks."""
    return _insertion_sort(_strides_of(parts), c_order(len(parts[0].shape)), 1)


def iteration_order(operands: Sequence[Layout]) -> Order:
    """The order that NumPy's iterator picks, for operands that are broadcast to one shape."""
    axes = c_order(len(operands[0].shape))[::-1]
    return _insertion_sort(_strides_of(operands), axes, -1)[::-1]


def _strides_of(layouts: Sequence[Layout]) -> frozenset[Shape]:
    return frozenset([layout.strides for layout in layouts])


@functools.lru_cache(maxsize=256)
def _insertion_sort(all_strides: frozenset[Shape], axes: Order, sign: int) -> Order:
    """The axes by falling strides or, with a `sign` of -1, by rising ones.

    An axis overtakes another only if all layouts that step along both agree that it should.
    """
    order: list[int] = []
    for axis in axes:
        place = len(order)
        for position, other in reversed(list(enumerate(order))):
            votes = {
                sign * (abs(strides[axis]) - abs(strides[other])) > 0
                for strides in all_strides
                if strides[axis] and strides[other]
            }
            if False in votes:
                break
            if votes:
                place = position
        order.insert(place, axis)
    return tuple(order)
