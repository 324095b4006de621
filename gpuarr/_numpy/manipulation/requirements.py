"""Arrays that are checked or copied to meet a requirement."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from numpy.typing import DTypeLike

from ..._core.access import block_of
from ..._core.array import Array
from ..creation.arrays import asarray, device_like
from ..math.elementwise import isfinite

_LETTERS = {
    **{letter: letter for letter in "CFAWOE"},
    **dict.fromkeys(("C_CONTIGUOUS", "CONTIGUOUS"), "C"),
    **dict.fromkeys(("F_CONTIGUOUS", "FORTRAN"), "F"),
    **{name: name[0] for name in ("ALIGNED", "WRITEABLE", "OWNDATA", "ENSUREARRAY")},
}


def require(
    a: Any,
    dtype: DTypeLike | None = None,
    requirements: Iterable[str] | None = None,
    *,
    like: Any = None,
) -> Array:
    """`a`, or a copy if it lacks the dtype or a flag such as `"C"`, `"F"` or `"W"`.

    An array counts as owning its data, `"O"`, if it shows all of its storage.
    """
    letters = {_LETTERS[each.upper()] for each in requirements or ()}
    if letters >= {"C", "F"}:
        raise ValueError('Cannot specify both "C" and "F" order')
    order = "C" if "C" in letters else "F" if "F" in letters else "A"
    array = asarray(a, dtype, order if order != "A" else None, device=device_like(like))
    is_read_only = "W" in letters and not array.flags.writeable
    is_part = "O" in letters and array.nbytes != block_of(array).nbytes
    return array.copy(order) if is_read_only or is_part else array


def asarray_chkfinite(a: Any, dtype: DTypeLike | None = None, order: str | None = None) -> Array:
    """`asarray`, which waits for the device to raise if there is a NaN or an infinity."""
    array = asarray(a, dtype, order)
    if array.dtype.kind in "fc" and not isfinite(array).all():
        raise ValueError("array must not contain infs or NaNs")
    return array


def isfortran(a: Any) -> bool:
    """Whether the array is contiguous in Fortran's order and not in C's."""
    return bool(a.flags.f_contiguous and not a.flags.c_contiguous)
