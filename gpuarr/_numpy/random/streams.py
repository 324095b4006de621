"""Streams of random bits. Each number is a function of its position in one, so they fuse."""

from __future__ import annotations

import functools
import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._core.array import Array
from ..._core.layout import Shape, dense
from ..._core.node import position
from ..._core.operations import Operation, apply, deferred
from ..._kernels.types import DType, code
from ..._runtime import fork
from ..io.on_host import downloaded

if TYPE_CHECKING:
    from ..._runtime.context import Context

INT64, UINT64 = np.dtype(np.int64), np.dtype(np.uint64)
LANE = 256
"""How far apart the streams of an element's parts are: `MOST_ATTEMPTS` in `cl/math/random.cl`."""

_NAME = "Philox4x32-10"
_STATE_VERSION = 1
_lock = fork.new_lock()


class BitGenerator:
    """A place in a stream of Philox blocks: what `Generator.bit_generator` gives."""

    def __init__(self, seed: Any = None) -> None:
        if isinstance(seed, np.random.Generator | np.random.BitGenerator | np.random.RandomState):
            raise TypeError(
                "gpuarr cannot continue the stream of a NumPy generator. "
                "Seed from it instead: default_rng(generator.integers(2**63))."
            )
        is_sequence = isinstance(seed, np.random.SeedSequence)
        self.seed_seq = seed if is_sequence else np.random.SeedSequence(downloaded(seed))
        self._key, self._stream = map(int, self.seed_seq.generate_state(2, np.uint64))
        self._drawn = 0

    def __repr__(self) -> str:
        return _NAME

    @property
    def state(self) -> dict[str, Any]:
        """Plain data, from which the stream continues when it is assigned here."""
        with _lock:
            place = {"key": self._key, "stream": self._stream, "drawn": self._drawn}
        return {"bit_generator": _NAME, "version": _STATE_VERSION, "state": place}

    @state.setter
    def state(self, value: dict[str, Any]) -> None:
        if not isinstance(value, dict):
            raise TypeError(f"state must be a dict, not {type(value).__name__}")
        if value.get("bit_generator") != _NAME:
            raise ValueError(
                f"state must be for a {_NAME} generator. gpuarr cannot continue NumPy's streams."
            )
        if value.get("version") != _STATE_VERSION:
            raise ValueError(
                f"The state has version {value.get('version')}, and this gpuarr reads version "
                f"{_STATE_VERSION}. Upgrade gpuarr."
            )
        words = [operator.index(value["state"][name]) for name in ("key", "stream", "drawn")]
        if not all(0 <= word < 2**64 for word in words):
            raise ValueError("The key, stream and drawn of a state must fit uint64")
        with _lock:
            self._key, self._stream, self._drawn = words

    def spawn(self, n_children: int) -> list[BitGenerator]:
        """Independent streams, which are other ones at each call."""
        with _lock:
            return [BitGenerator(child) for child in self.seed_seq.spawn(n_children)]

    def _take(self, count: int) -> tuple[int, int, int]:
        """The key, the stream and the first of `count` counters that nobody else will get."""
        with _lock:
            first, self._drawn = self._drawn, (self._drawn + count) % 2**64
            return self._key, self._stream, first

    def __getstate__(self) -> dict[str, Any]:
        return self.state | {"seed_seq": self.seed_seq.state}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self.state = stored
        self.seed_seq = np.random.SeedSequence(**stored["seed_seq"])


def from_released_pickle(key: int, stream: int, drawn: int) -> BitGenerator:
    """Version 0.1 stored no seed, so children are spawned from its key and stream."""
    bits = BitGenerator([int(key), int(stream)])
    bits._key, bits._stream, bits._drawn = int(key), int(stream), drawn
    return bits


class Draw:
    """One counter for each element of an array.

    An element may be made of several random parts, as a beta number is of two gamma numbers. They
    share its counter, and each reads a lane of its own: the stream plus a multiple of `LANE`.
    `dtype` is the one that reals are computed in, or else the one that will be stored.
    """

    def __init__(self, bits: BitGenerator, context: Context, shape: Shape, dtype: DType) -> None:
        self.context, self.shape, self.dtype = context, shape, dtype
        self._layout = dense(shape, INT64)
        context.check_size(self._layout.size * dtype.itemsize)
        self._key, self._stream, self._first = bits._take(self._layout.size)
        self._lanes_used = 0

    def part(self, function: Operation, *parameters: Any, lanes: Array | None = None) -> Array:
        """`function` of the blocks in the next lane, or in those of the uint64 `lanes`."""
        stream: Any = np.uint64((self._stream + LANE * self._lanes_used) % 2**64)
        if lanes is None:
            self._lanes_used += 1
        else:
            stream = lanes * LANE + stream
        places = deferred(self.context, position(self._layout), self._layout)
        counters = places.astype(UINT64) + np.uint64(self._first)
        return apply(function, np.uint64(self._key), stream, counters, *parameters)

    def skip_lane(self) -> None:
        self._lanes_used += 1

    def uniform(self) -> Array:
        return self.part(of_integers(f"uniform_{code(self.dtype)}", self.dtype))

    def normal(self) -> Array:
        return self.part(of_integers(f"normal_{code(self.dtype)}", self.dtype))

    def integers(self, last: Any) -> Array:
        """From 0 to `last`, as uint64."""
        return self.part(of_integers("integer", UINT64), last)

    def real(self, name: str, parameter: Any = 1) -> Array:
        """A real distribution of `cl/math/random`."""
        return self.part(of_real(name, self.dtype, self.dtype), parameter)

    def count(self, name: str, *parameters: Any, lanes: Array | None = None) -> Array:
        """A discrete one, whose last parameter is real."""
        return self.part(of_real(name, self.dtype, INT64), *parameters, lanes=lanes)


@functools.cache
def of_integers(name: str, result: DType) -> Operation:
    """A function of `cl/math/random.cl` that takes only uint64."""
    return Operation(f"random_{name}", lambda *given: (*[UINT64] * len(given), result))


@functools.cache
def of_real(name: str, real: DType, result: DType) -> Operation:
    """One whose last argument is a `real`, after any number of uint64."""
    return Operation(f"random_{name}", lambda *given: (*[UINT64] * (len(given) - 1), real, result))


def exactly(name: str, x: Array) -> Array:
    """`exp`, `expm1`, or `log` of a positive number, with the same bits on every device."""
    return apply(of_real(name, x.dtype, x.dtype), x)
