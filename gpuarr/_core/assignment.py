"""Copies values from one array to another, or shares their bytes until one is written."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from .._kernels.types import DType
from . import base, evaluation, host, inlining, operations
from . import layout as layouts
from . import node as nodes
from . import write as writes
from .base import SCALAR, WRITABLE, ArrayBase
from .layout import Order
from .storage import Storage

if TYPE_CHECKING:
    from .array import Array


def assign(target: ArrayBase, value: Any, may_share: bool = True, lazily: bool = False) -> None:
    """`target[...] = value`. With `may_share`, a whole array may just take the other's Block."""
    writes.check_writable(target)
    storage, layout = target._storage, target._layout
    context = storage.block.context
    source: ArrayBase
    if isinstance(value, ArrayBase):
        source = value
        operations.check_same_device(context, source._storage.block.context)
    elif type(value) is int or (type(value) is float and layout.dtype.kind == "f"):
        with context.lock:
            writes.write(target, nodes.number(value, nodes.leaves_of(layout.dtype)), False)
        return
    else:
        if isinstance(value, np.generic) and layout.dtype.kind == "i":
            value = value.item()  # NumPy checks that this fits, as it does for a Python number.
        data = host.as_numpy(value, layout.dtype)
        if not data.ndim:
            writes.write(target, nodes.constant(data), False)
            return
        order = layout.order if data.shape == layout.shape else None
        # Nothing else has these bytes, and they are moved either way.
        source, may_share = host.upload(context, data, layout.dtype, order, lazily=lazily), True

    view = source._layout
    with context.lock:
        block = source._storage.block
        if view.equals(layout):
            if source._storage is storage:  # How Python ends `a[s] += b`.
                return
            is_whole = layout.nbytes == storage.block.nbytes == block.nbytes
            is_exposed = storage.block.owners is not None or block.owners is not None
            if may_share and is_whole and not (evaluation.is_eager or is_exposed):
                block.is_renamed = True
                storage.rename(block)
                return

        if view.shape != layout.shape:
            extra = len(view.shape) - len(layout.shape)
            if extra > 0 and set(view.shape[:extra]) == {1}:
                view = layouts.select_axes(view, range(extra, len(view.shape)))
            view = layouts.broadcast(view, layout.shape)
        if view.dtype is not layout.dtype:
            warn_if_discarding_imaginary(view.dtype, layout.dtype)
        writes.write(target, inlining.node_for(block, view, True), lazily)


def converted(array: ArrayBase, dtype: DType, order: Order) -> Array:
    """A new array with the values of `array`."""
    old, context = array._layout, array._storage.block.context
    layout = layouts.dense(old.shape, dtype, order)
    access = SCALAR if array._access == SCALAR else WRITABLE
    with context.lock:
        block = array._storage.block
        may_share = not evaluation.is_eager and block.owners is None
        if may_share and layout.nbytes == block.nbytes and layout.equals(old):
            return base.new_array(Storage(block), layout, access)
        node = nodes.cast(inlining.node_for(block, old, True), dtype)
        return operations.deferred(context, node, layout, access)


def warn_if_discarding_imaginary(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "cb":
        message = "Casting complex values to real discards the imaginary part"
        warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=4)


def check_cast(source: DType, target: DType, what: str, casting: Any = "same_kind") -> None:
    if not np.can_cast(source, target, casting):
        raise TypeError(
            f"Cannot cast {what} from {source} to {target} with casting rule {casting!r}. "
            "Convert with astype first."
        )
