"""The order along the last axis by several keys, of which the last one weighs most."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..._core.array import Array
from ..._core.lookup import INDEX_DTYPE, counting
from ..._core.scan import scan
from ..._core.sort import sort_rows
from ..creation.arrays import empty, zeros
from ..indexing.index_arrays import Index, Picked
from ..manipulation.joining import stack
from ..math.elementwise import isnan

_FEW_KEYS = 8
_LARGE_KEY = 1 << 20
"""From this size on, sorting one key takes far longer than launching the sort."""


def lexical_order(keys: Sequence[Array], descending: bool = False) -> Array:
    """The indices that sort by `keys`, which have one shape. It is a stable sort for each key."""
    if not descending and _are_many(len(keys), keys[0].size) and len({k.dtype for k in keys}) == 1:
        return order_by_rows(stack(keys))
    first, *others = (part for key in keys for part in _real_keys(key, descending))
    order = sort_rows(first, descending, values=False, indices=True)[1]
    for key in others:
        refinement = sort_rows(reordered(key, order), descending, values=False, indices=True)[1]
        order = reordered(order, refinement)
    return order


def order_by_rows(keys: Array) -> Array:
    """`lexical_order` of the keys along the first axis, in few launches however many there are.

    Each value is replaced by its rank within its key. Ranks are small, so those of several keys
    fit in one int64, which then stands for all of them.
    """
    length = keys.shape[-1]
    if length < 2 or not keys.size:
        return zeros(keys.shape[1:], INDEX_DTYPE, device=keys.device) + counting(keys, (length,))
    bits = (length - 1).bit_length()
    while _are_many(len(keys), math.prod(keys.shape[1:])):
        keys = _packed(_ranks(keys), bits)
    return lexical_order(list(keys))


def reordered(rows: Array, order: Array) -> Array:
    """`take_along_axis` on the last axis, without the wait to check that `order` is in range."""
    return _along_rows(rows, order).read()


def _are_many(count: int, size: int) -> bool:
    return count > _FEW_KEYS and size < _LARGE_KEY


def _ranks(rows: Array) -> Array:
    """How many distinct values in its row come before each element. All NaN are one value."""
    order = lexical_order([rows])
    ordered = reordered(rows, order)
    is_new = zeros(rows.shape, bool, device=rows.device)
    for part in (ordered.real, ordered.imag) if rows.dtype.kind == "c" else (ordered,):
        later, earlier = part[..., 1:], part[..., :-1]
        is_new[..., 1:] |= (later != earlier) & ~(isnan(later) & isnan(earlier))
    ranks = empty(rows.shape, INDEX_DTYPE, device=rows.device)
    _along_rows(ranks, order).write(scan(is_new, rows.ndim - 1, "add", INDEX_DTYPE))
    return ranks


def _packed(ranks: Array, bits: int) -> Array:
    """Fewer keys that give the same order. Later keys take the higher bits."""
    each, shape = 63 // bits, ranks.shape[1:]
    count = math.ceil(len(ranks) / each)
    padded = zeros((count * each, *shape), INDEX_DTYPE, device=ranks.device)
    padded[: len(ranks)] = ranks
    shifts = counting(ranks, (each, *(1,) * len(shape))) * bits
    return (padded.reshape(count, each, *shape) << shifts).sum(axis=1)


def _along_rows(rows: Array, order: Array) -> Picked:
    last = rows.ndim - 1
    others = [Index(counting(rows, (rows.shape[d], *(1,) * (last - d))), d) for d in range(last)]
    return Picked(rows, [Index(order, last), *others], 0, may_repeat=False)


def _real_keys(key: Array, descending: bool) -> list[Array]:
    """NumPy's order of complex numbers is a + bj, a + nan j, nan + bj, nan + nan j."""
    if key.dtype.kind != "c":
        return [key]
    group = isnan(key.real) * np.int8(2) + isnan(key.imag)
    return [key.imag, key.real, group * (-1 if descending else 1)]
