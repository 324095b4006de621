"""`Generator`, which gathers the families of distributions, and how it is seeded and stored."""

from __future__ import annotations

from typing import Any

from .continuous import Continuous
from .discrete import Discrete
from .gamma import GammaFamily
from .multivariate import Multivariate
from .parameters import Source
from .sampling import Sampling
from .streams import BitGenerator, from_released_pickle


class Generator(Continuous, GammaFamily, Discrete, Multivariate, Sampling):
    """Draws arrays on the current device, from the same stream on all. See `default_rng`."""

    __module__ = "gpuarr.random"

    def __init__(self, seed: Any = None) -> None:
        self._bits = seed if isinstance(seed, BitGenerator) else BitGenerator(seed)

    def __repr__(self) -> str:
        return f"Generator({self._bits})"

    @property
    def bit_generator(self) -> BitGenerator:
        """The stream. Its `state` can be saved and assigned, and its `seed_seq` is the seed."""
        return self._bits

    def spawn(self, n_children: int) -> list[Generator]:
        """Independent generators, which are other ones at each call."""
        return [type(self)(bits) for bits in self._bits.spawn(n_children)]

    def __getstate__(self) -> dict[str, Any]:
        """Plain data, so that a copy has a stream of its own and a pickle names no inner class."""
        return vars(self) | {"_bits": self._bits.__getstate__()}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        attributes = dict(stored)
        if "_bits" in attributes:
            bits = BitGenerator.__new__(BitGenerator)
            bits.__setstate__(attributes["_bits"])
        else:
            bits = from_released_pickle(*map(attributes.pop, ("_key", "_stream", "_drawn")))
        vars(self).update(attributes, _bits=bits)


def default_rng(seed: Any = None) -> Generator:
    """A `Generator` seeded by integers or a `SeedSequence`, or else by the operating system."""
    if isinstance(seed, Generator):
        return seed
    return Generator(seed._bits if isinstance(seed, Source) else seed)
