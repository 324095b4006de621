"""Reads and writes the elements that integer arrays pick."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.facts import is_distinct
from ..._core.layout import (
    Order,
    Shape,
    broadcast,
    broadcast_shapes,
    dense,
    make_layout,
    select_axes,
)
from ..._core.lookup import (
    INDEX_DTYPE,
    Values,
    counting,
    gather,
    offsets_of,
    point_offsets,
    row_offsets,
)
from ..._core.operations import Operation, apply, uninitialised
from ..._core.scatter import scatter
from ..._core.write import resident
from ..manipulation.orders import in_order, iteration_order
from .bounds import Index as Index
from .bounds import check_bounds
from .selection import WHERE

_ADVANCE = Operation("advance", lambda *given: (INDEX_DTYPE,) * 5)
_RANK_DTYPE = np.dtype(np.uint32)
_LARGE = 1 << 18


def are_points(array: Array, key: Sequence[Any]) -> bool:
    """Whether there is a vector of integers for each axis, all of one length that is not 0."""
    if not key or len(key) != array.ndim or not array.size:
        return False
    for each in key:
        if type(each) is not Array or each.ndim != 1 or not each.size or each.size != key[0].size:
            return False
        if each.dtype.kind not in "iu" or context_of(each) is not context_of(array):
            return False
    return True


class Picked:
    """The elements of `array` that integer arrays select, to read or to write.

    The selection has the axes that are not indexed, with the broadcast shape of the indices
    inserted among them at position `place`.
    """

    def __init__(
        self, array: Array, indices: Sequence[Index], place: int, may_repeat: bool = True
    ) -> None:
        try:
            self._common = broadcast_shapes([each.values.shape for each in indices])
        except ValueError:
            shapes = " ".join(str(each.values.shape) for each in indices)
            raise IndexError(
                "shape mismatch: indexing arrays could not be broadcast together "
                f"with shapes {shapes}"
            ) from None
        self.array, self._indices, self._place = array, indices, place
        self._may_repeat = may_repeat and math.prod(self._common) > 1
        layout, indexed = layout_of(array), {each.axis for each in indices}
        axes = [(layout.shape[d], layout.strides[d]) for d in range(array.ndim) if d not in indexed]
        self._after = (None,) * (len(axes) - place)
        axes[place:place] = [(size, 0) for size in self._common]
        self.shape: Shape = tuple([size for size, _ in axes])
        strides = [stride for _, stride in axes]
        self._start = make_layout(self.shape, strides, layout.offset, INDEX_DTYPE)

    def read(self) -> Array:
        if not self._start.size or not self.array.size:
            self.check()
            return uninitialised(context_of(self.array), dense(self.shape, self.array.dtype))
        result = gather(self.array, self.offsets())
        self.check(result)
        return result

    def read_as_subscript(self) -> Array:
        """`read`, in the memory order that NumPy's `x[key]` has."""
        result, order = self.read(), self._subscript_order()
        if result.size >= _LARGE and order[-1] != result.ndim - 1 and result.shape[order[-1]] > 1:
            resident(result)  # Gathering across the rows is slower than transposing afterwards.
        return in_order(result, order)

    def _subscript_order(self) -> Order:
        """The indices' axes are outermost, and the others keep the order that they had."""
        picked = range(self._place, self._place + len(self._common))
        others = [d for d in range(len(self.shape)) if d not in picked]
        rest = select_axes(self._start, others)
        if rest.size == 1 and len(picked) > 1:
            indices = [broadcast(layout_of(each.values), self._common) for each in self._indices]
            return (*(picked[d] for d in iteration_order(indices)), *others)
        return (*picked, *(others[d] for d in rest.order))

    def write(self, values: Values) -> None:
        """`values` broadcasts to `shape`, and is no view of the array. The last repeat wins."""
        self.check()
        if not self._start.size:
            return
        offsets = self.offsets()
        order_matters = self._may_repeat and isinstance(values, Array) and values.size > 1
        on_cpu = context_of(self.array).capabilities.cpu_kernels
        if order_matters and not on_cpu and not self._has_distinct_index():
            offsets = apply(WHERE, self._spread(self._is_last()), offsets, -1)
        scatter(self.array, offsets, values, in_order=order_matters and on_cpu)

    def offsets(self) -> Array:
        """Where the elements are in the array's buffer."""
        first = self._indices[0]
        if len(self._indices) == len(self._common) == 1 and first.axis == self._place == 0:
            return row_offsets(self.array, first.values)
        vectors = [each.values for axis, each in enumerate(self._indices) if each.axis == axis]
        if are_points(self.array, vectors):
            return point_offsets(self.array, vectors)
        shape, strides = self.array.shape, layout_of(self.array).strides
        offsets = offsets_of(self.array, self._start)
        for values, axis, _ in self._indices:
            offsets = apply(_ADVANCE, offsets, self._spread(values), shape[axis], strides[axis])
        return offsets

    def check(self, result: Array | None = None) -> None:
        """Raise if an index is out of range. The kernel that checks may also compute `result`."""
        if math.prod(self._common):
            check_bounds(self._indices, self.array.shape, result)

    def _spread(self, values: Array) -> Array:
        """Make an array of the indices' shape broadcast to the shape of the result."""
        return values[(..., *self._after)] if self._after else values

    def _has_distinct_index(self) -> bool:
        """As in `x[arange(n), labels]`, where no element can be picked twice."""
        return any(v.shape == self._common and is_distinct(v) for v, _, _ in self._indices)

    def _is_last(self) -> Array:
        """For each index, whether no later one picks the same elements.

        Every index writes its own number to the place that it picks, where the largest stays.
        """
        if math.prod(self._common) > np.iinfo(_RANK_DTYPE).max:
            raise ValueError("Cannot assign through 2**32 or more indices at once. Split them.")
        sizes = tuple([self.array.shape[each.axis] for each in self._indices])
        winners = uninitialised(context_of(self.array), dense(sizes, _RANK_DTYPE))
        indices = [each._replace(axis=axis) for axis, each in enumerate(self._indices)]
        cells = Picked(winners, indices, 0).offsets
        ranks = counting(winners, self._common).astype(_RANK_DTYPE)
        if winners.size <= 8 * ranks.size:
            winners.fill(0)
        else:
            scatter(winners, cells(), np.uint32(0))
        scatter(winners, cells(), ranks, keeps_largest=True)
        return gather(winners, cells()) == counting(winners, self._common)
