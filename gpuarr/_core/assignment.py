"""Copies values from one array to another, or shares their bytes until one is written."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from .._kernels.types import DType
from . import evaluation, host
from .access import block_of, context_of, is_scalar, layout_of
from .array import SCALAR, WRITABLE, Array
from .layout import Order, broadcast, dense, select_axes
from .node import cast, constant
from .operations import check_same_device, deferred, read
from .storage import Storage
from .write import check_writable, write


def assign(target: Array, value: Any, *, may_share: bool = True, lazily: bool = False) -> None:
    """`target[...] = value`. With `may_share`, a whole array may just take the other's Block."""
    check_writable(target)
    storage, layout = target._storage, layout_of(target)
    context = storage.block.context
    if isinstance(value, Array):
        check_same_device(context, context_of(value))
    else:
        if isinstance(value, np.generic) and layout.dtype.kind == "i":
            value = value.item()  # NumPy checks that this fits, as it does for a Python number.
        data = host.as_numpy(value, layout.dtype)
        if not data.ndim:
            return write(target, constant(data))
        order = layout.order if data.shape == layout.shape else None
        # Nothing else has these bytes, and they are moved either way.
        value, may_share = host.upload(context, data, layout.dtype, order, lazily=lazily), True

    view = layout_of(value)
    if view is layout:
        if value._storage is storage:  # How Python ends `a[s] += b`.
            return
        is_whole = layout.nbytes == storage.block.nbytes == block_of(value).nbytes
        is_exposed = storage.block.is_exposed or block_of(value).is_exposed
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


def converted(array: Array, dtype: DType, order: Order) -> Array:
    """A new array with the values of `array`."""
    old, context = layout_of(array), context_of(array)
    layout = dense(old.shape, dtype, order)
    access = SCALAR if is_scalar(array) else WRITABLE
    with context.lock:
        block = block_of(array)
        may_share = not (evaluation.is_eager or block.is_exposed)
        if may_share and layout is old and layout.nbytes == block.nbytes:
            storage = Storage(block)
            storage.share(array._storage)
            return Array(storage, layout, access)
        node = cast(read(array, old), dtype)
        if not node.form.fits:
            evaluation.evaluate(block)
            node = cast(read(array, old), dtype)
        return deferred(context, node, layout, access)


def warn_if_discarding_imaginary(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "cb":
        message = "Casting complex values to real discards the imaginary part"
        warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=4)
