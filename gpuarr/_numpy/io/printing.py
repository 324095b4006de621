"""Arrays as text. Of a large array, only the elements that are shown are downloaded."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core import host
from ..._core.access import layout_of, view_of
from ..._core.array import Array
from ..._core.layout import make_layout

_PREFIX = "Array("


def array_repr(array: Array) -> str:
    """Reports a failure of the device in the text, and does not raise it.

    Error handlers call `repr`. That of a `multiprocessing.Pool` would kill its worker, and the
    pool would wait for ever.
    """
    try:
        values, options = _shown(array)
    except (RuntimeError, MemoryError) as error:
        reason = f"{type(error).__name__}: {error}"
        return f"{_PREFIX}<unreadable: {reason}>, shape={array.shape}, dtype={array.dtype})"
    text = _PREFIX + np.array2string(values, separator=", ", prefix=_PREFIX, suffix=",", **options)
    has_hidden_shape = values.shape != array.shape or (not array.size and array.ndim > 1)
    details = f"shape={array.shape}, " * has_hidden_shape + f"dtype={array.dtype})"
    fits = len(text.rpartition("\n")[2]) + 2 + len(details) <= np.get_printoptions()["linewidth"]
    return text + (", " if fits else ",\n" + " " * len(_PREFIX)) + details


def array_str(array: Array) -> str:
    values, options = _shown(array)
    return np.array2string(values, **options) if array.ndim else str(values)


def array_format(array: Array, spec: str) -> str:
    if not array.ndim:
        return format(host.snapshot(array), spec)
    if spec:
        raise TypeError(
            f"The format {spec!r} is for a single value, and this array has shape {array.shape}. "
            "Format its elements, or use np.array2string."
        )
    return array_str(array)


def _shown(array: Array) -> tuple[NDArray[Any], dict[str, Any]]:
    """Values, and options with which NumPy prints them as it would print the whole array."""
    if array.size <= np.get_printoptions()["threshold"]:
        return host.snapshot(array), {}
    # Each long axis is split in two: which end, and the place within that end. An end has one
    # element more than is shown, so that NumPy still has something to replace by dots.
    edge = np.get_printoptions()["edgeitems"] + 1
    layout = layout_of(array)
    shape: list[int] = []
    strides: list[int] = []
    for size, stride in zip(layout.shape, layout.strides, strict=True):
        shape += (2, edge) if size > 2 * edge else (size,)
        strides += ((size - edge) * stride, stride) if size > 2 * edge else (stride,)
    corners = view_of(array, make_layout(tuple(shape), strides, layout.offset, layout.dtype))
    values = host.snapshot(corners).reshape([min(size, 2 * edge) for size in layout.shape])
    return values, {"threshold": 0}
