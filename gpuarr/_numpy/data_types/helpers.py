"""NumPy's small helpers that would otherwise download an array, or mistake a device scalar."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._core.access import is_scalar
from ..._core.array import Array
from ..._kernels.types import DType
from ..._runtime.device import current_device
from ..io.on_host import downloaded
from .inspection import namespace, shape


def isscalar(element: Any) -> bool:
    """Whether it is a number, or a 0-d array that stands for NumPy's scalar, as `x.sum()` does."""
    return is_scalar(element) if isinstance(element, Array) else np.isscalar(element)


def min_scalar_type(a: Any, /) -> DType:
    """The smallest dtype that holds a single value. For an array, its dtype."""
    return a.dtype if isinstance(a, Array) and a.ndim else np.min_scalar_type(downloaded(a))


def common_type(*arrays: Any) -> type:
    """The floating-point or complex scalar type that holds the values of all the arrays."""
    return np.common_type(*(np.empty(0, each.dtype) for each in arrays))


class broadcast:
    """The `shape`, `ndim` and `size` to which arrays broadcast.

    Iterating over it, or over its `iters`, downloads them.
    """

    def __init__(self, *arrays: Any) -> None:
        self.shape = np.broadcast_shapes(*map(shape, arrays))
        self.ndim = self.nd = len(self.shape)
        self.size = math.prod(self.shape)
        self.numiter = len(arrays)
        self._arrays = arrays
        self._on_host: np.broadcast | None = None

    def __getattr__(self, name: str) -> Any:
        if name not in ("index", "iters", "reset"):
            raise AttributeError(f"'broadcast' object has no attribute {name!r}")
        return getattr(self._iterator(), name)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self

    def __next__(self) -> tuple[Any, ...]:
        return next(self._iterator())

    def _iterator(self) -> np.broadcast:
        if self._on_host is None:
            self._on_host = np.broadcast(*downloaded(self._arrays))
        return self._on_host


def show_config(mode: str = "stdout") -> dict[str, str] | None:
    """Print the versions and the device in use. With `mode="dicts"`, return them."""
    if mode not in ("stdout", "dicts"):
        raise AttributeError(f"Invalid mode {mode!r}; use 'stdout' or 'dicts'.")
    facts = {
        "gpuarr": namespace(None).__version__,
        "numpy": np.__version__,
        "device": repr(current_device()),
    }
    if mode == "dicts":
        return facts
    print(*(f"{name}: {value}" for name, value in facts.items()), sep="\n")
    return None


show_runtime = show_config
