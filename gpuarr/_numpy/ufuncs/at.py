"""`ufunc.at`: an operation in place that sees every repeat of an index."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core import dtypes, host
from ..._core.access import are_views, context_of, layout_of
from ..._core.array import Array
from ..._core.assignment import warn_if_discarding_imaginary
from ..._core.lookup import gather
from ..._core.operations import as_arrays
from ..._core.reduce import reduce
from ..._core.scatter import update
from ..._core.sort import sort_rows
from ..._core.write import check_writable
from ..._kernels.indexing import UPDATE_CHUNK
from ..._kernels.types import DType
from ..indexing.advanced import Key, fitted
from ..indexing.index_arrays import Index, Picked
from ..manipulation.shapes import broadcast_to
from .protocol import Elementwise

_WRAPPING = ("add", "subtract", "multiply")
"""Their integer results have the same bits whether an operand is read as signed or not."""


def apply_at(ufunc: Elementwise, target: Array, key: Any, value: Any) -> None:
    name = ufunc.__name__
    if not isinstance(target, Array):
        raise TypeError(
            f"{name}.at changes a gpuarr array in place, and got {type(target).__name__}"
        )
    if (value is None) != (ufunc.nin == 1):
        raise ValueError(f"{name}.at takes {'no' if ufunc.nin == 1 else 'a'} second operand")
    check_writable(target)
    picked = Key(target, key).picked()
    operands = [] if value is None else [_operand(target, value, picked.shape)]
    has_float64 = context_of(target).capabilities.has_float64
    given = ufunc._operation.resolve(target.dtype, *(each.dtype for each in operands))
    loop = tuple([dtypes.narrowed(dtype, has_float64) for dtype in given])
    if (
        loop != given
        and name in _WRAPPING
        and {target.dtype.kind, operands[0].dtype.kind} == {"i", "u"}
    ):
        loop = (target.dtype,) * 3  # uint64 and a signed integer: float32 would round them.
    warn_if_discarding_imaginary(loop[-1], target.dtype)
    picked.check()
    if 0 in picked.shape:
        return
    offsets = picked.offsets()
    if ufunc._rewrite is not None:  # It raises as NumPy does, for a negative integer exponent.
        ufunc._rewrite(ufunc._operation, [gather(target, offsets), *operands])

    operand = None
    if operands:
        operand = operands[0].astype(loop[1], copy=are_views(operands[0], target))
        operand = broadcast_to(operand, picked.shape).reshape(-1)
    update_in_turn(picked.array, offsets.ravel(), name, loop, operand)


def update_in_turn(
    target: Array, offsets: Array, function: str, loop: tuple[DType, ...], operand: Array | None
) -> None:
    """Apply `function` in place at each offset, in order.

    A CPU loops over the offsets. A GPU sorts them, so that each work-item can own one element and
    apply all the updates to it.
    """
    totals = None
    if not context_of(target).capabilities.cpu_kernels:
        highest = layout_of(target).byte_range[1] // target.itemsize
        keys = offsets.astype(np.min_scalar_type(highest))
        order = sort_rows(keys, descending=False, values=False, indices=True)[1]
        offsets = gather(offsets, order)
        if operand is not None:
            if operand.strides != (0,):
                operand = Picked(operand, [Index(order, 0)], 0).read()
            totals = _chunk_totals(operand, function, loop[-1], target.dtype)
        _check_repeats(offsets, 1 if totals is None else UPDATE_CHUNK)
    update(target, offsets, function, loop, operand, totals)


def _check_repeats(offsets: Array, each_turn: int) -> None:
    """Raise if the sorted `offsets` repeat one value more often than the device can loop."""
    device = context_of(offsets).capabilities
    if device.most_loop_turns is None:
        return
    most = device.most_loop_turns * each_turn
    if offsets.size > most and (offsets[most:] == offsets[:-most]).any():
        raise ValueError(
            f"{device.name} cannot update one element more than {most:,} times in a call. Pass "
            "the indices in parts, or use another device."
        )


def _chunk_totals(operand: Array, function: str, working: DType, stored: DType) -> Array | None:
    """The sum or extreme of each chunk of operands, which shortens a long run of equal offsets.

    None if applying a chunk's total would not give the same as applying its elements.
    """
    is_sum = function == "add" and working.kind == stored.kind
    is_extreme = function in ("maximum", "minimum") and working == stored
    chunks = operand.size // UPDATE_CHUNK
    if not chunks or stored == np.float16 or not (is_sum or is_extreme):
        return None
    rows = operand[: chunks * UPDATE_CHUNK].reshape(chunks, UPDATE_CHUNK)
    return reduce(rows, (1,), function, working, keepdims=False)


def _operand(target: Array, value: Any, shape: tuple[int, ...]) -> Array:
    if not isinstance(value, Array | np.ndarray | np.generic):
        # Python floats become the device's default float, without a warning that they narrow.
        data = host.as_numpy(value)
        value = data.astype(dtypes.chosen(None, data.dtype, context_of(target)))
    operand = fitted(as_arrays(target, value)[1], shape)
    assert isinstance(operand, Array)
    return operand
