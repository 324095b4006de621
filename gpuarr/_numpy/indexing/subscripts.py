"""`x[key]` and `x[key] = value`."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core import evaluation, host
from ..._core.array import SCALAR, Array
from ..._core.basic_index import basic_index
from ..._core.layout import broadcast, dense, select_axes
from ..._core.node import constant
from ..._core.operations import check_same_device, deferred, read
from ..._core.write import check_writable, write
from ..data_types.casting import warn_if_discarding_imaginary
from .advanced import Key


def get_item(array: Array, key: Any) -> Array:
    try:  # Trying first keeps the question of what kind the key is off the path of slices.
        layout, is_scalar = basic_index(array._layout, key)
    except IndexError:
        layout = None
    if layout is None:
        return Key(array, key).read()
    if not is_scalar:
        return array._view(layout)
    # NumPy copies a single element out, which `a[0], a[1] = a[1], a[0]` relies on.
    context = array._storage.block.context
    with context.lock:
        return deferred(context, read(array, layout), dense((), layout.dtype), SCALAR)


def set_item(array: Array, key: Any, value: Any) -> None:
    if array._access == SCALAR:  # NumPy would refuse, but the standard has only arrays.
        array = Array(array._storage, array._layout)
    try:
        layout = basic_index(array._layout, key)[0]
    except IndexError:
        layout = None
    if layout is None:
        return Key(array, key).write(value)
    assign(array._view(layout), value)


def assign(target: Array, value: Any, *, may_share: bool = True, lazily: bool = False) -> None:
    """`target[...] = value`. With `may_share`, a whole array may just take the other's Block."""
    check_writable(target)
    storage, layout = target._storage, target._layout
    context = storage.block.context
    if isinstance(value, Array):
        check_same_device(context, value._storage.block.context)
    else:
        if isinstance(value, np.generic) and layout.dtype.kind == "i":
            value = value.item()  # NumPy checks that this fits, as it does for a Python number.
        data = host.as_numpy(value, layout.dtype)
        if not data.ndim:
            return write(target, constant(data))
        order = layout.order if data.shape == layout.shape else None
        # Nothing else has these bytes, and they are moved either way.
        value, may_share = host.upload(context, data, layout.dtype, order, lazily=lazily), True

    view = value._layout
    if view is layout:
        if value._storage is storage:  # How Python ends `a[s] += b`.
            return
        is_whole = layout.nbytes == storage.block.nbytes == value._storage.block.nbytes
        is_exposed = storage.block.is_exposed or value._storage.block.is_exposed
        if may_share and is_whole and not (evaluation.is_eager or is_exposed):
            storage.share(value._storage)
            storage.block.is_renamed = True
            return

    extra = len(view.shape) - len(layout.shape)
    if extra > 0 and set(view.shape[:extra]) == {1}:
        view = select_axes(view, range(extra, len(view.shape)))
    view = broadcast(view, layout.shape)
    warn_if_discarding_imaginary(view.dtype, layout.dtype)
    with context.lock:
        write(target, read(value, view), lazily=lazily)
