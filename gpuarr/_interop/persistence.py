"""Pickles and NumPy's files. Neither names a device: what is loaded goes to the current one."""

from __future__ import annotations

import copyreg
import pickle
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from .._core import host
from .._core.access import initialise_from, is_scalar, layout_of, with_access
from .._core.array import SCALAR, WRITABLE, Array
from .._numpy.creation.arrays import DeviceLike
from .._numpy.io.on_host import uploaded
from .._runtime.device import context_for

PICKLE_VERSION = 1
"""Every later release must load every earlier version. A pickle refers only to `gpuarr.Array`."""

receive: Callable[..., Array] = host.upload
"""Called as `receive(context, data)` to make an unpickled array. A Dask worker replaces it."""


def reduced(array: Array, protocol: int) -> Any:
    """From protocol 5 on, the bytes can travel beside the pickle, without being copied into it."""
    if protocol < 2:  # Python would take the compiled base class for a value to construct.
        blank = type(array), object, None
        return copyreg._reconstructor, blank, pickled_state(array)  # type: ignore[attr-defined]
    if protocol < 5:
        return object.__reduce_ex__(array, protocol)
    return copyreg.__newobj__, (Array,), pickled_state(array, pickle.PickleBuffer)  # type: ignore[attr-defined]


def pickled_state(array: Array, wrap: Callable[[Any], object] = bytes) -> dict[str, Any]:
    order = layout_of(array).order
    return {
        "version": PICKLE_VERSION,
        "dtype": array.dtype.str,
        "shape": array.shape,
        "axis_order": order,
        "is_scalar": is_scalar(array),
        "data": wrap(array.to_numpy().transpose(order).reshape(-1).view(np.uint8).data),
    }


def restore(array: Array, state: dict[str, Any]) -> None:
    """Give an array that has just been allocated the content that `pickled_state` describes."""
    if (version := state["version"]) > PICKLE_VERSION:
        raise ValueError(
            f"This pickle has format version {version}, and this gpuarr reads versions up to "
            f"{PICKLE_VERSION}. Upgrade gpuarr."
        )
    order = state["axis_order"]
    in_order = np.frombuffer(state["data"], state["dtype"]).reshape(
        [state["shape"][d] for d in order]
    )
    loaded = receive(context_for(None), in_order.transpose(np.argsort(order)))
    initialise_from(array, with_access(loaded, SCALAR if state["is_scalar"] else WRITABLE))


def dump(array: Array, file: Any) -> None:
    """`array.dump(file)`."""
    if hasattr(file, "write"):
        pickle.dump(array, file)
    else:
        Path(file).write_bytes(pickle.dumps(array))


def save(file: Any, arr: Any, allow_pickle: bool = False) -> None:
    """Write an array to a `.npy` file, as `numpy.save` does."""
    np.save(file, arr.to_numpy() if isinstance(arr, Array) else arr, allow_pickle=allow_pickle)


def savez(file: Any, *args: Any, **kwds: Any) -> None:
    """Write several arrays to a `.npz` file, as `numpy.savez` does."""
    np.savez(file, *args, **kwds)


def savez_compressed(file: Any, *args: Any, **kwds: Any) -> None:
    """As `savez`, but compressed."""
    np.savez_compressed(file, *args, **kwds)


def load(
    file: Any,
    mmap_mode: Any = None,
    allow_pickle: bool = False,
    fix_imports: bool = True,
    encoding: Any = "ASCII",
    *,
    max_header_size: int = 10000,
    device: DeviceLike = None,
) -> Any:
    """The array in a `.npy` file, or a dict of those in a `.npz` file, usable as NumPy's `NpzFile`.

    What no device can hold, such as text, stays a NumPy array. With `mmap_mode="r"` or `"c"`, the
    file is uploaded from a mapping.
    """
    if mmap_mode not in (None, "r", "c", "readonly", "copyonwrite"):
        raise ValueError(
            f"With {mmap_mode=}, writes should reach the file, but a device array is a copy. "
            "Map the file with NumPy's load, and write to that with gpuarr.copyto."
        )
    loaded = np.load(
        file, mmap_mode, allow_pickle, fix_imports, encoding, max_header_size=max_header_size
    )
    if not isinstance(loaded, np.lib.npyio.NpzFile):
        return uploaded(loaded, device)
    with loaded:
        return Archive(loaded, device)


class Archive(dict[str, Any]):
    """The content of a `.npz` file. It is read at once, so there is nothing left to close."""

    def __init__(self, opened: Any, device: DeviceLike) -> None:
        self.files: list[str] = list(opened.files)
        self._refusals: dict[str, str] = {}
        for name in self.files:
            try:
                data = opened[name]
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                self._refusals[name] = str(error)  # As in NumPy, the other members can be read.
            else:
                self[name] = uploaded(data, device)

    def __missing__(self, name: str) -> Any:
        if name in self._refusals:
            raise ValueError(self._refusals[name])
        if isinstance(name, str) and name.endswith(".npy"):
            return self[name.removesuffix(".npy")]
        raise KeyError(f"{name} is not a file in the archive")

    @property
    def f(self) -> SimpleNamespace:
        """The members as attributes."""
        return SimpleNamespace(**self)

    def close(self) -> None:
        """Does nothing, since the file is closed already."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """As a plain dict, so that a pickle refers to no private class."""
        return dict, (dict(self),)
