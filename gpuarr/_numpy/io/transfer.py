"""Reading and editing arrays on the host, and explicit copies."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._core import dtypes, host
from ..._core.access import layout_of
from ..._core.array import Array
from ..._core.assignment import assign
from ..._core.layout import named_order
from ..._core.operations import as_arrays
from ..._core.write import being_edited, check_writable, resident
from ..._runtime.device import context_for
from ..creation.arrays import DeviceLike, ShapeLike, checked_shape
from ..data_types.casting import check_cast
from ..indexing import selection
from ..manipulation.shapes import broadcast_to
from ..ufuncs.reduce import as_mask


def as_ndarray(array: Array, dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    if copy:
        return np.asarray(host.to_numpy(array), dtype)
    if copy is False:
        raise ValueError("A device array cannot be read without a copy; use copy=None.")
    return np.asarray(host.snapshot(array), dtype)


def single_value(array: Array, error: type[Exception]) -> Any:
    """The Python number in an array of one element."""
    if layout_of(array).size != 1:
        raise error(
            f"An array of shape {array.shape} is not a single value. "
            "Index it, or reduce it with any(), all() or sum()."
        )
    return host.snapshot(array).item()


@contextlib.contextmanager
def edit_on_host(array: Array) -> Iterator[NDArray[Any]]:
    check_writable(array)
    edited = host.to_numpy(array)
    key = id(edited)
    try:
        being_edited[key] = array
        try:
            yield edited
        finally:
            del being_edited[key]
            # A later write through `edited` would be lost, so it raises instead.
            edited.flags.writeable = False
            assign(array, edited, lazily=True)
    except BaseException:  # Ctrl-C may have come before the `del`.
        being_edited.pop(key, None)
        raise


def copyto(
    dst: Array | NDArray[Any], src: Any, casting: Any = "same_kind", where: Any = True
) -> None:
    """Move the values of `src` into `dst` now. Either may be a NumPy array."""
    if not isinstance(dst, Array | np.ndarray):
        raise TypeError(f"the destination must be an array, not {type(dst).__name__}")
    if type(src) in (int, float, complex):
        src = np.result_type(dst.dtype, src).type(src)
    elif not isinstance(src, Array):
        src = host.as_numpy(src)
    check_cast(src.dtype, dst.dtype, "array data", casting)

    if isinstance(dst, Array):
        if isinstance(src, Array) and src.device is not dst.device:
            src = host.snapshot(src)
        if where is not True:
            values = as_arrays(dst, src)[1].astype(dst.dtype, copy=False)
            src = selection.where(as_mask(where, dst), values, dst)
        assign(dst, src, may_share=False)
        resident(dst)
    elif where is not True:
        np.copyto(dst, np.asarray(src), casting, np.asarray(where))
    elif isinstance(src, Array) and src.dtype == dst.dtype and dst.flags.writeable:
        host.read_into(dst, broadcast_to(src, dst.shape))
    else:
        np.copyto(dst, np.asarray(src), casting)


def pinned_empty(
    shape: ShapeLike, dtype: DTypeLike | None = None, order: str = "C", *, device: DeviceLike = None
) -> NDArray[Any]:
    """A NumPy array in page-locked memory, which `asarray` and `copyto` move at full bus speed."""
    context = context_for(device)
    sizes, item = checked_shape(shape), dtypes.chosen(dtype, float, context)
    memory = context.allocate_pinned(math.prod(sizes) * item.itemsize).view(item)
    return memory.reshape(sizes, order="C" if named_order(order, 2) == (0, 1) else "F")
