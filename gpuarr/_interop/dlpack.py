"""DLPack, through the host.

A capsule could name an OpenCL buffer, but it has no field for the context that owns it, so no
other library could use one.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from .._core.array import Array
from .._numpy.creation.arrays import DeviceLike, asarray
from .._runtime.device import devices

_HOST = (1, 0)
_OPENCL = 4


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> Array:
    """An array from any library that speaks DLPack. Its data is copied through the host."""
    if not isinstance(x, Array):
        is_on_host = x.__dlpack_device__()[0] == _HOST[0]
        x = np.from_dlpack(x) if is_on_host else np.from_dlpack(x, device="cpu")
    return asarray(x, device=device, copy=copy)


def export(
    array: Array,
    stream: Any,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> Any:
    if stream is not None:
        raise ValueError("An OpenCL device has no DLPack streams; pass stream=None.")
    if copy is False or (dl_device is not None and tuple(dl_device) != _HOST):
        raise BufferError(
            "A gpuarr array can be exported only as a copy on the host. "
            f"Pass copy=None, and dl_device=None or {_HOST}."
        )
    return array.to_numpy().__dlpack__(max_version=max_version)


def device_of(array: Array) -> tuple[int, int]:
    hardware = [each._found.hardware for each in devices()]
    own = array.device._found.hardware
    return _OPENCL, hardware.index(own) if own in hardware else len(hardware)
