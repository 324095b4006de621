"""Checks that index arrays are in range, which waits for the device unless it is known."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._core import facts
from ..._core.access import block_of, context_of, layout_of, view_of
from ..._core.array import Array
from ..._core.layout import Shape, dense
from ..._core.lookup import INDEX_DTYPE
from ..._core.operations import Operation, apply
from .selection import WHERE

_IS_OUTSIDE = Operation("is_outside", lambda *given: (INDEX_DTYPE, INDEX_DTYPE, np.dtype(bool)))
_COST_OF_A_WAIT = 1 << 22
"""Counted in the bytes that a device could have read meanwhile."""
_SPENT = "bytes spent on checking parts"


class Index(NamedTuple):
    values: Array
    axis: int
    named_axis: int | None = None
    """The axis as an error names it. None if the values are known to be in range."""


def check_bounds(indices: Sequence[Index], shape: Shape, result: Array | None = None) -> None:
    """Raise if an index is outside `shape`. The kernel that checks may also compute `result`."""
    with context_of(indices[0].values).lock:
        doubtful = [
            each
            for each in indices
            if each.named_axis is not None and not _is_known_inside(each.values, shape[each.axis])
        ]
        if not doubtful:
            return
        outside = [apply(_IS_OUTSIDE, values, shape[axis]) for values, axis, _ in doubtful]
        if result is not None:
            block_of(result).is_renamed = True
        if functools.reduce(operator.or_, outside).any():
            pairs = zip(doubtful, outside, strict=True)
            (values, axis, named_axis), flags = next(pair for pair in pairs if pair[1].any())
            raise IndexError(
                f"index {values.ravel()[int(flags.argmax())]} is out of bounds "
                f"for axis {named_axis} with size {shape[axis]}"
            )
        for values, axis, _ in doubtful:
            if values.dtype.kind != "b" and values.dtype != np.uint64:  # 2**64 - 1 passes as -1.
                facts.note_range(values, -shape[axis], shape[axis] - 1)


def _is_known_inside(values: Array, size: int) -> bool:
    if facts.is_within(values, -size, size - 1):
        return True
    return _survey(values) and facts.is_within(values, -size, size - 1)


def _survey(part: Array) -> bool:
    """Find the range of a whole index array, once checking its parts has cost as much.

    A loop over `x[columns[start:stop]]` then waits twice, and not at every turn.
    """
    block, view = block_of(part), layout_of(part)
    spent = facts.recall(block, _SPENT) or 0
    if spent < 0 or view.nbytes >= block.nbytes or block.nbytes % view.itemsize:
        return False
    if spent < block.nbytes or block.recipe is not None:
        facts.note(block, _SPENT, spent + max(view.nbytes, _COST_OF_A_WAIT))
        return False
    whole = view_of(part, dense((block.nbytes // view.itemsize,), view.dtype))
    # ~i is -i - 1, so it is below a size exactly where a negative i is a valid index.
    is_signed = view.dtype.kind == "i"
    reach = int((apply(WHERE, whole < 0, ~whole, whole) if is_signed else whole).max())
    facts.note_range(whole, ~reach, reach)
    facts.note(block, _SPENT, -1)
    return True
