"""Pickles and NumPy's files. Neither names a device: what is loaded goes to the current one."""

from __future__ import annotations

import copyreg
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core import host
from .._core.access import initialise_from, is_scalar, layout_of, with_access
from .._core.array import SCALAR, WRITABLE, Array
from .._numpy.creation.arrays import DeviceLike, asarray
from .._runtime.device import context_for

PICKLE_VERSION = 1
"""Every later release must load every earlier version. A pickle refers only to `gpuarr.Array`."""

receive: Callable[..., Array] = host.upload
"""Makes an array of a context and unpickled data. A Dask worker puts its own here."""


def reduced(array: Array, protocol: int) -> Any:
    """From protocol 5 on, the bytes can travel beside the pickle, without being copied into it."""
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


def save(file: Any, arr: Any, allow_pickle: bool = False) -> None:
    """Write an array to a `.npy` file, as `numpy.save` does."""
    np.save(file, arr.to_numpy() if isinstance(arr, Array) else arr, allow_pickle=allow_pickle)


def savez(file: Any, *args: Any, **kwds: Any) -> None:
    """Write several arrays to a `.npz` file, as `numpy.savez` does."""
    np.savez(file, *args, **kwds)


def load(file: Any, *, device: DeviceLike = None) -> Any:
    """The array in a `.npy` file, or a dict of the arrays in a `.npz` file."""
    loaded = np.load(file)
    if isinstance(loaded, np.ndarray):
        return asarray(loaded, device=device)
    with loaded:
        return {name: asarray(data, device=device) for name, data in loaded.items()}
