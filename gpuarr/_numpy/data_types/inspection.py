"""The standard's inspection API, and NumPy's questions about any array."""

from __future__ import annotations

import math
from types import ModuleType
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

import gpuarr as ga

from ..._core import dtypes
from ..._core.array import Array
from ..._core.layout import MAX_DIMENSIONS, Shape
from ..._kernels.types import DType
from ..._runtime.device import Device, current_device, devices
from ..._runtime.device import device as select_device
from ..creation.arrays import DeviceLike
from ..ufuncs.reduce import Axis
from .casting import isdtype

__array_api_version__ = "2025.12"

_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", __array_api_version__)
_STANDARD_DTYPES = [np.dtype(np.dtype(code).name) for code in "?bhiqBHIQfdFD"]
_DEFAULTS = {"real floating": "f8", "complex floating": "c16", "integral": "i8", "indexing": "i8"}


class __array_namespace_info__:
    """The Array API standard's inspection object."""

    __module__ = "gpuarr"

    def capabilities(self) -> dict[str, Any]:
        """Which optional parts of the standard exist: all of them."""
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": MAX_DIMENSIONS,
        }

    def default_device(self) -> Device:
        """The device that new arrays go to."""
        return current_device()

    def devices(self) -> tuple[Device, ...]:
        """The usable devices, best first."""
        return tuple(devices())

    def default_dtypes(self, *, device: DeviceLike = None) -> dict[str, DType]:
        """The dtypes that new arrays get, by kind."""
        has_float64 = _has_float64(device)
        return {
            kind: dtypes.narrowed(np.dtype(code), has_float64) for kind, code in _DEFAULTS.items()
        }

    def dtypes(
        self, *, device: DeviceLike = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's dtypes that a device has, by name. float16 is not among them."""
        has_float64 = _has_float64(device)
        return {
            each.name: each
            for each in _STANDARD_DTYPES
            if dtypes.narrowed(each, has_float64) == each and (kind is None or isdtype(each, kind))
        }


def namespace(api_version: str | None) -> ModuleType:
    if api_version is not None and api_version not in _VERSIONS:
        raise ValueError(
            f"gpuarr does not implement version {api_version!r} of the Array API standard. "
            f"Ask for one of {', '.join(_VERSIONS)}."
        )
    return ga


def shape(a: Any) -> Shape:
    """The shape of an array, or of what would become one."""
    return a.shape if isinstance(a, Array) else np.shape(a)


def ndim(a: Any) -> int:
    """The number of dimensions."""
    return len(shape(a))


def size(a: Any, axis: Axis = None) -> int:
    """The number of elements, in all or along the given axes."""
    sizes = shape(a)
    axes = range(len(sizes)) if axis is None else normalize_axis_tuple(axis, len(sizes))
    return math.prod(sizes[d] for d in axes)


def iscomplexobj(x: Any) -> bool:
    """Whether the dtype is complex."""
    return x.dtype.kind == "c" if isinstance(x, Array) else np.iscomplexobj(x)


def isrealobj(x: Any) -> bool:
    """Whether the dtype is not complex."""
    return not iscomplexobj(x)


def _has_float64(device: DeviceLike) -> bool:
    return (current_device() if device is None else select_device(device)).has_float64
