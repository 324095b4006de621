"""Runs a NumPy function that is the host's work: one call, with transfers on either side."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core import host
from ..._core.access import is_scalar
from ..._core.array import Array
from ..creation.arrays import DeviceLike, asarray

_DEVICE_TYPE_CODES = "?bhilqBHILQefdFD"


def is_for_devices(dtype: np.dtype[Any]) -> bool:
    return dtype.char in _DEVICE_TYPE_CODES


def downloaded(value: Any) -> Any:
    """What NumPy would have in the place of `value`, which may be a list, tuple or dict."""
    if isinstance(value, Array):
        return host.to_numpy(value)[()] if is_scalar(value) else host.to_numpy(value)
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(downloaded, value))
    if type(value) is dict:
        return {key: downloaded(each) for key, each in value.items()}
    return value


def uploaded(value: Any, device: DeviceLike = None) -> Any:
    """The arrays in `value` on a device. What none can hold, such as text, stays as it is."""
    if type(value) in (list, tuple):
        return type(value)(uploaded(each, device) for each in value)
    is_plain = type(value) is np.ndarray or isinstance(value, np.memmap)
    return asarray(value, device=device) if is_plain and is_for_devices(value.dtype) else value


def call_on_host(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """Call one of NumPy's functions with copies of the device arrays among its arguments."""
    return function(*downloaded(arguments), **downloaded(options))
