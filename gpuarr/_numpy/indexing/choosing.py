"""Choosing among arrays or functions, and reading or writing under a mask."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.layout import broadcast_shapes
from ..._core.lookup import INDEX_DTYPE, counting
from ..._core.operations import as_array, as_arrays, as_operands
from ..._core.scan import scan
from ..creation.arrays import asarray, zeros_like
from ..data_types.casting import check_cast, result_type
from ..manipulation.joining import stack
from ..manipulation.orders import in_order
from ..manipulation.shapes import broadcast_arrays, broadcast_to
from ..ufuncs.output import deliver
from .advanced import as_index_array, as_values
from .index_arrays import Index, Picked
from .selection import flatnonzero, where
from .taking import check_target, take

_MOST_FUSED_CHOICES = 8
"""Up to this many are one expression, which reads them all. More are stacked, and gathered from."""


def choose(a: Any, choices: Any, out: Array | None = None, mode: str = "raise") -> Array:
    """For each element, the choice that `a` numbers. `mode` is as for `take`."""
    is_stacked = isinstance(choices, Array | np.ndarray)
    given = [choices] if is_stacked else list(choices)
    if not len(choices):
        raise ValueError("choose needs at least one choice")
    like = as_arrays(a, *(each for each in given if isinstance(each, Array)))[0]
    numbers = _numbers(as_index_array(like, like, error=TypeError), len(choices), mode)
    operands = as_operands(given, numbers)
    dtype = dtypes.chosen(None, result_type(*operands), context_of(numbers))
    if is_stacked or len(operands) > _MOST_FUSED_CHOICES:
        arrays = [asarray(each, dtype, device=numbers.device) for each in operands]
        table = arrays[0] if is_stacked else stack(broadcast_arrays(*arrays))
        shape = broadcast_shapes([numbers.shape, table.shape[1:]])
        others = [
            Index(counting(table, (size, *(1,) * (table.ndim - 1 - d))), d)
            for d, size in enumerate(table.shape[1:], 1)
        ]
        result = Picked(table, [Index(broadcast_to(numbers, shape), 0), *others], 0).read()
    else:
        first, *rest = (
            x.astype(dtype) if isinstance(x, Array) else dtype.type(x) for x in operands
        )
        result = where(numbers == 0, first, first)
        for number, choice in enumerate(rest, 1):
            result = where(numbers == number, choice, result)
    result = in_order(result)
    return deliver(result.astype(out.dtype) if isinstance(out, Array) else result, out)


def compress(condition: Any, a: Any, axis: int | None = None, out: Array | None = None) -> Array:
    """The slices along an axis for which a vector of conditions holds. It may be shorter."""
    mask, array = as_arrays(condition, a)
    if mask.ndim != 1:
        raise ValueError("condition must be a 1-d array")
    return take(array, flatnonzero(mask), axis, out)


def extract(condition: Any, arr: Any) -> Array:
    """A vector of the elements for which `condition` holds. Both are flattened."""
    mask, array = as_arrays(condition, arr)
    if mask.size == array.size:
        return array.reshape(-1)[mask.reshape(-1).astype(bool, copy=False)]
    return compress(mask.reshape(-1), array)


def putmask(a: Array, /, mask: Any, values: Any) -> None:
    """Where `mask` holds, set each element to the one at its place in `values`, which repeats."""
    with context_of(check_target(a, "putmask")).lock:
        condition, given = _mask_and_values(a, mask, values, "putmask")
        if given.size and a.size:
            a[...] = where(condition, _cycled(given, a), a)


def place(arr: Array, mask: Any, vals: Any) -> None:
    """Set the elements where `mask` holds to those of `vals` in turn, which repeats."""
    with context_of(check_target(arr, "place")).lock:
        condition, given = _mask_and_values(arr, mask, vals, "place")
        if not given.size and condition.any():
            raise ValueError("Cannot insert from an empty array!")
        if given.size and arr.size:
            turns = scan(condition.reshape(-1), 0, "add", INDEX_DTYPE).reshape(arr.shape)
            arr[...] = where(condition, take(given, turns - 1, mode="wrap"), arr)


def piecewise(x: Any, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> Array:
    """Each function of the elements for which its condition holds; an extra one takes the rest.

    A function may be a number. Otherwise it is called with a device array, and waits for it.
    """
    array = as_array(x)
    is_one = not _is_sequence(condlist) or (array.ndim and not _is_sequence(condlist[0]))
    masks = [
        asarray(each, bool, device=array.device) for each in ([condlist] if is_one else condlist)
    ]
    if len(funclist) == len(masks) + 1:
        masks.append(~stack(masks).any(0))
    if len(funclist) != len(masks):
        count = len(masks)
        raise ValueError(
            f"with {count} condition(s), either {count} or {count + 1} functions are expected"
        )
    result = zeros_like(array)
    for mask, function in zip(masks, funclist, strict=True):
        if not callable(function):
            result[mask] = function
        elif (values := array[mask]).size:
            result[mask] = function(values, *args, **kw)
    return result


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or bool(getattr(value, "ndim", 0))


def _numbers(given: Array, count: int, mode: str) -> Array:
    numbers, name = given.astype(INDEX_DTYPE, copy=False), mode.strip().lower()
    if name == "wrap":
        return numbers % count
    if name == "clip":
        return numbers.clip(0, count - 1)
    if name != "raise":
        raise ValueError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if ((numbers < 0) | (numbers >= count)).any():
        raise ValueError(f"invalid entry in choice array: there are {count} choices")
    return numbers


def _mask_and_values(target: Array, mask: Any, values: Any, name: str) -> tuple[Array, Array]:
    """The mask in the target's shape, and the values as a vector of its dtype."""
    condition = as_arrays(target, mask)[1].astype(bool, copy=False)
    if condition.size != target.size:
        raise ValueError(f"{name}: mask and data must be the same size")
    if isinstance(values, Array | np.ndarray):
        check_cast(values.dtype, target.dtype, f"the values of {name}", "safe")
    given = as_arrays(target, as_values(target, values))[1]
    return condition.reshape(target.shape), given.reshape(-1)


def _cycled(values: Array, like: Array) -> Array:
    if values.size == 1:
        return values.reshape(())
    if values.size >= like.size:
        return values[: like.size].reshape(like.shape)
    return take(values, counting(like, like.shape), mode="wrap")
