"""`x[key]` and `x[key] = value`."""

from __future__ import annotations

from typing import Any

from ..._core.access import context_of, is_scalar, layout_of, view_of, with_access
from ..._core.array import SCALAR, WRITABLE, Array
from ..._core.assignment import assign
from ..._core.basic_index import basic_index
from ..._core.layout import dense
from ..._core.operations import deferred, read
from .advanced import Key


def get_item(array: Array, key: Any) -> Array:
    try:  # Trying first keeps the question of what kind the key is off the path of slices.
        layout, is_scalar = basic_index(layout_of(array), key)
    except IndexError:
        layout = None
    if layout is None:
        return Key(array, key).read()
    if not is_scalar:
        return view_of(array, layout)
    # NumPy copies a single element out, which `a[0], a[1] = a[1], a[0]` relies on.
    context = context_of(array)
    with context.lock:
        return deferred(context, read(array, layout), dense((), layout.dtype), SCALAR)


def set_item(array: Array, key: Any, value: Any) -> None:
    if is_scalar(array):  # NumPy would refuse, but the standard has only arrays.
        array = with_access(array, WRITABLE)
    try:
        layout = basic_index(layout_of(array), key)[0]
    except IndexError:
        layout = None
    if layout is None:
        return Key(array, key).write(value)
    assign(view_of(array, layout), value)
