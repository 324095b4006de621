"""`block`: an array from nested lists of its parts, each of which is copied once."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.layout import Shape, dense
from ..._core.operations import as_arrays, uninitialised
from .orders import joining_order

_Placed = list[tuple[Shape, Array]]
"""Parts, each with the position of its first element."""


def block(arrays: Any) -> Array:
    """Join the innermost lists along the last axis, those around them along the one before, ..."""
    depths, leaves = zip(*_leaves(arrays, 0), strict=True)
    if len(set(depths)) > 1:
        raise ValueError(f"List depths are mismatched: there are arrays at {sorted(set(depths))}")
    parts = as_arrays(*leaves)
    ndim = max(depths[0], *(each.ndim for each in parts))
    parts = [each[(*(None,) * (ndim - each.ndim), ...)] for each in parts]
    shape, placed = _arranged(arrays, iter(parts), ndim - depths[0])
    context = context_of(parts[0])
    dtype = dtypes.chosen(None, np.result_type(*(each.dtype for each in parts)), context)
    order = joining_order([layout_of(each) for each in parts]) if depths[0] else None
    result = uninitialised(context, dense(shape, dtype, order))
    for corner, part in placed:
        key = (slice(start, start + size) for start, size in zip(corner, part.shape, strict=True))
        result[(*key, ...)] = part
    return result


def _leaves(nested: Any, depth: int) -> Iterator[tuple[int, Any]]:
    if isinstance(nested, tuple):
        raise TypeError("block arranges only lists, and does not take a tuple as an array.")
    if not isinstance(nested, list):
        yield depth, nested
    elif not nested:
        raise ValueError("A list of blocks cannot be empty")
    else:
        for each in nested:
            yield from _leaves(each, depth + 1)


def _arranged(nested: Any, parts: Iterator[Array], axis: int) -> tuple[Shape, _Placed]:
    """The shape of a list that is joined along `axis`, and where its parts go."""
    if not isinstance(nested, list):
        part = next(parts)
        return part.shape, [((0,) * part.ndim, part)]
    members = [_arranged(each, parts, axis + 1) for each in nested]
    first, length = members[0][0], 0
    placed: _Placed = []
    for shape, inside in members:
        if (shape[:axis], shape[axis + 1 :]) != (first[:axis], first[axis + 1 :]):
            raise ValueError(f"Blocks of shapes {first} and {shape} do not join along axis {axis}")
        placed += [((*at[:axis], at[axis] + length, *at[axis + 1 :]), x) for at, x in inside]
        length += shape[axis]
    return (*first[:axis], length, *first[axis + 1 :]), placed
