"""`ufunc.reduceat`: a reduction of each of several segments of an axis."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes, host
from ..._core.access import block_of, context_of, layout_of
from ..._core.array import Array
from ..._core.layout import dense
from ..._core.lookup import INDEX_DTYPE
from ..._core.operations import holding, uninitialised
from ..._core.reduce import reduce
from ..._core.write import resident
from ..._kernels.reduction import identity
from ..._kernels.segments import Segments
from ..._kernels.types import DType, value_dtype
from ..indexing.advanced import as_index_array
from ..indexing.index_arrays import Index, Picked
from ..indexing.selection import where
from ..manipulation.orders import in_order
from .accumulate import ASSOCIATIVE
from .protocol import Elementwise


def reduce_at(
    ufunc: Elementwise, array: Array, indices: Any, axis: int, dtype: DTypeLike | None
) -> Array:
    name, context = ufunc.__name__, context_of(array)
    if not array.ndim:
        raise TypeError("cannot reduceat on a scalar")
    axis = normalize_axis_index(axis, array.ndim)
    starts = as_index_array(array, indices, error=TypeError).astype(INDEX_DTYPE, copy=False)
    if starts.ndim != 1:
        raise ValueError(f"indices must be a vector, not an array of shape {starts.shape}")
    asked = None if dtype is None else dtypes.requested(dtype, context)
    target = dtypes.chosen(None, ufunc._reduced_dtype(array.dtype, asked), context)
    longest = _longest(starts, array.shape[axis], name) if starts.size else 0
    shape = _with_length(array, axis, len(starts))
    if not math.prod(shape):
        return uninitialised(context, dense(shape, target))
    array = array.astype(target, copy=False)
    if name == "power" and target.kind == "i":  # All but a segment's first element are exponents.
        negatives = (array < 0).astype(INDEX_DTYPE)
        firsts = Picked(negatives, [Index(starts, axis)], axis).read()
        if (_reduced("add", negatives, starts, axis, longest) > firsts).any():
            raise ValueError("Integers to negative integer powers are not allowed.")
    result = _reduced(name, array.astype(value_dtype(target), copy=False), starts, axis, longest)
    # NumPy keeps the memory order of only the other axes.
    others = [d for d in layout_of(array).order if d != axis]
    return in_order(result.astype(target, copy=False), (*others[:axis], axis, *others[axis:]))


def _reduced(name: str, array: Array, starts: Array, axis: int, longest: int) -> Array:
    """The result, which is not empty, in the array's own dtype and memory order."""
    context, dtype, order = context_of(array), array.dtype, layout_of(array).order
    array, starts = in_order(array, order), starts.ravel()
    sizes, place = [array.shape[d] for d in order], order.index(axis)
    size = math.prod(sizes[:place]), sizes[place], math.prod(sizes[place + 1 :])
    plan = Segments(context, name, dtype, _identity(name, dtype), size, len(starts), longest)
    totals = None
    if plan.chunk:
        whole = array.transpose(order).reshape(size)[:, : size[1] - size[1] % plan.chunk]
        chunks = whole.reshape(size[0], -1, plan.chunk, size[2])
        totals = reduce(chunks, (2,), name, dtype, keepdims=False)
    with context.lock:
        operands = [(resident(each), layout_of(each).offset) for each in (array, starts)]
        buffer = plan.run(operands[0], operands[1], None if totals is None else resident(totals))
    return holding(context, buffer, dense(_with_length(array, axis, len(starts)), dtype, order))


def _with_length(array: Array, axis: int, length: int) -> tuple[int, ...]:
    return (*array.shape[:axis], length, *array.shape[axis + 1 :])


def _identity(name: str, dtype: DType) -> np.generic | None:
    """None where the order matters. In a product of floats, it decides what overflows."""
    if name not in ASSOCIATIVE or (name == "multiply" and dtype.kind in "fc"):
        return None
    if name == "add" and dtype.kind in "fc":  # Adding +0 would change a -0.
        return -dtype.type(0)  # type: ignore[no-any-return]
    return identity(name, dtype)


def _longest(starts: Array, length: int, name: str) -> int:
    """A bound on the length of a segment. Raises if a start is out of range.

    One reduction answers both questions, and none is needed for a few starts from the host.
    """
    if block_of(starts).host is not None and starts.nbytes <= host.SMALL:
        known = host.snapshot(starts)
        is_valid = 0 <= known.min() <= known.max() < length
        longest = int(np.diff(known, append=length).max()) if is_valid else length + 1
    else:
        last = starts[-1:]
        lengths = where((last < 0) | (last >= length), length + 1, length - last)
        if len(starts) > 1:
            earlier, later = starts[:-1], starts[1:]
            steps = where((earlier < 0) | (earlier >= length), length + 1, later - earlier)
            lengths = where(steps > lengths, steps, lengths)
        longest = int(lengths.max())
    if longest > length:
        wrong = starts[(starts < 0) | (starts >= length)][0]
        raise IndexError(f"index {wrong} out-of-bounds in {name}.reduceat [0, {length})")
    return longest
