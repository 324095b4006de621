"""Dask's array backend `"gpuarr"`: `da.ones` and its relatives make their chunks on the workers."""

from __future__ import annotations

from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.array import backends, dispatch
from dask.sizeof import sizeof

from ..._core.array import Array
from ..._numpy.creation.arrays import asarray, empty
from ..._numpy.random.generator import Generator
from . import sizes


class BitGenerator(np.random.SeedSequence):
    """Dask spawns one for each chunk, and hands it to `default_rng` of the package it is from."""

    def __init__(self, seed: Any = None) -> None:
        is_sequence = isinstance(seed, np.random.SeedSequence)
        self._seed_seq = seed if is_sequence else np.random.SeedSequence(seed)
        super().__init__(**self._seed_seq.state)


class RandomState(Generator):
    """The older names, which `da.random.random` and the other plain functions call."""

    random_sample = Generator.random

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Array:
        return self.integers(low, high, size, dtype)


class Backend(backends.ArrayBackendEntrypoint):
    """The entry point `dask.array.backends`."""

    RandomState = RandomState
    default_bit_generator = BitGenerator

    @staticmethod
    def to_backend(data: Any, **options: Any) -> Any:
        return data if isinstance(data._meta, Array) else data.map_blocks(asarray, **options)

    @staticmethod
    def ones(*arguments: Any, **options: Any) -> Any:
        return _filled(da.ones, arguments, options)

    @staticmethod
    def zeros(*arguments: Any, **options: Any) -> Any:
        return _filled(da.zeros, arguments, options)

    @staticmethod
    def empty(*arguments: Any, **options: Any) -> Any:
        return _filled(da.empty, arguments, options)

    @staticmethod
    def full(*arguments: Any, **options: Any) -> Any:
        return _filled(da.full, arguments, options)

    @staticmethod
    def arange(*arguments: Any, like: Any = None, **options: Any) -> Any:
        with dask.config.set({"array.backend": "numpy"}):
            return da.arange(*arguments, like=empty(0) if like is None else like, **options)


def _filled(create: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Dask's own function makes chunks like its `meta`."""
    model = empty(0)
    defaults = {"meta": model, "dtype": model.dtype}
    given = {name: value for name, value in options.items() if value is not None}
    with dask.config.set({"array.backend": "numpy"}):
        return create(*arguments, **defaults | given)


def _to_numpy(chunk: Array) -> Any:
    return chunk.to_numpy()


sizes.register(sizeof)
da.register_chunk_type(Array)
dispatch.to_numpy_dispatch.register(Array, _to_numpy)
dispatch.percentile_lookup.register(Array, backends.percentile)
backends.array_creation_dispatch.register_backend("gpuarr", Backend())
