"""NumPy's older interface: `RandomState`."""

from __future__ import annotations

import functools
import operator
import warnings
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

import numpy as np
from numpy.typing import DTypeLike

from ..._core.array import Array
from .generator import Generator
from .parameters import Precision, Size, Source, refuse, whole
from .streams import BitGenerator

Arguments = ParamSpec("Arguments")


def _legacy(
    method: Callable[Concatenate[Generator, Arguments], Any],
) -> Callable[Concatenate[RandomState, Arguments], Any]:
    """The method of `Generator`, except that a single number is Python's."""

    @functools.wraps(method)
    def draw(self: RandomState, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Any:
        return _plain(method(self._generator, *arguments, **options))

    return draw


def _plain(result: Any) -> Any:
    """Programs use single numbers as keys, as lengths and in conditions, all on the host."""
    return result.item() if isinstance(result, Array) and not result.ndim else result


class RandomState(Source):
    """`Generator` under NumPy's older names. A single number is returned as a Python number."""

    __module__ = "gpuarr.random"

    def __init__(self, seed: Any = None) -> None:
        if seed is not None:
            self._bits = seed if isinstance(seed, BitGenerator) else _seeded(seed)

    @functools.cached_property
    def _bits(self) -> BitGenerator:  # type: ignore[override]
        """Made when first needed, so that `import gpuarr` need not load `numpy.random`."""
        return BitGenerator()

    @property
    def _generator(self) -> Generator:
        return Generator(self._bits)

    def __repr__(self) -> str:
        return f"RandomState({self._bits})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | self._generator.__getstate__()

    def __setstate__(self, stored: dict[str, Any]) -> None:
        Generator.__setstate__(self, stored)  # type: ignore[arg-type]

    def seed(self, seed: Any = None) -> None:
        """Start again, with the stream of `default_rng(seed)`."""
        self._bits.__setstate__(_seeded(seed).__getstate__())

    def get_state(self, legacy: bool = True) -> dict[str, Any]:
        """The place in the stream, for `set_state`. It is always a dict."""
        return self._bits.state

    def set_state(self, state: dict[str, Any]) -> None:
        """Go to a place that `get_state` gave."""
        is_numpys = isinstance(state, tuple | list) and len(state)
        self._bits.state = {"bit_generator": state[0]} if is_numpys else state  # type: ignore[index]

    def rand(self, *shape: int) -> Any:
        """Uniform numbers in [0, 1), in an array with these lengths."""
        return self.random(shape)

    def randn(self, *shape: int) -> Any:
        """Standard normal numbers, in an array with these lengths."""
        return self.standard_normal(shape)

    def random_sample(self, size: Size = None) -> Any:
        """Uniform numbers in [0, 1)."""
        return self.random(size)

    def randint(self, low: Any, high: Any = None, size: Size = None, dtype: DTypeLike = int) -> Any:
        """Integers from `low` up to `high`, or from 0 up to `low`."""
        values = self._generator.integers(low, high, size, dtype)
        return _plain(values) if dtype is int or dtype is bool else values

    def random_integers(self, low: Any, high: Any = None, size: Size = None) -> Any:
        """Integers from `low` to `high` inclusive, or from 1 to `low`. Deprecated, as in NumPy."""
        low, high = (1, low) if high is None else (low, high)
        advice = f"This function is deprecated. Please call randint({low}, {high} + 1) instead"
        warnings.warn(advice, DeprecationWarning, stacklevel=2)
        return _plain(self._generator.integers(low, high, size, endpoint=True))

    def tomaxint(self, size: Size = None) -> Any:
        """Integers from 0 to the largest int64."""
        return self.randint(2**63, size=size)

    def uniform(
        self, low: Any = 0.0, high: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Any:
        """Uniform numbers from `low` towards `high`, which may be the smaller."""
        return _plain(self._generator._uniform(low, high, size, dtype, may_descend=True))

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Size = None) -> Any:
        """Good items among `nsample` that are taken without replacement."""
        counts = whole("ngood", ngood), whole("nbad", nbad), whole("nsample", nsample)
        refuse(counts[2] < 1, "nsample < 1")
        return _plain(self._generator._hypergeometric(*counts, size))

    def choice(self, a: Any, size: Size = None, replace: bool = True, p: Any = None) -> Any:
        """A sample of the vector `a`, or of `arange(a)`, with the probabilities `p`."""
        if np.ndim(a) > 1:
            raise ValueError("a must be 1-dimensional. Generator.choice takes rows.")
        return _plain(self._generator.choice(a, size, replace, p))

    def permutation(self, x: Any) -> Any:
        """A copy of `x` with its rows in random order; for an integer, of `arange(x)`."""
        return self._generator.permutation(x)

    def shuffle(self, x: Any) -> None:
        """Put the rows of an array, or the items of a list, in random order, in place."""
        self._generator.shuffle(x)

    beta = _legacy(Generator.beta)
    binomial = _legacy(Generator.binomial)
    bytes = _legacy(Generator.bytes)
    chisquare = _legacy(Generator.chisquare)
    dirichlet = _legacy(Generator.dirichlet)
    exponential = _legacy(Generator.exponential)
    f = _legacy(Generator.f)
    gamma = _legacy(Generator.gamma)
    geometric = _legacy(Generator.geometric)
    gumbel = _legacy(Generator.gumbel)
    laplace = _legacy(Generator.laplace)
    logistic = _legacy(Generator.logistic)
    lognormal = _legacy(Generator.lognormal)
    logseries = _legacy(Generator.logseries)
    multinomial = _legacy(Generator.multinomial)
    multivariate_normal = _legacy(Generator.multivariate_normal)
    negative_binomial = _legacy(Generator.negative_binomial)
    noncentral_chisquare = _legacy(Generator.noncentral_chisquare)
    noncentral_f = _legacy(Generator.noncentral_f)
    normal = _legacy(Generator.normal)
    pareto = _legacy(Generator.pareto)
    poisson = _legacy(Generator.poisson)
    power = _legacy(Generator.power)
    random = _legacy(Generator.random)
    rayleigh = _legacy(Generator.rayleigh)
    standard_cauchy = _legacy(Generator.standard_cauchy)
    standard_exponential = _legacy(Generator.standard_exponential)
    standard_gamma = _legacy(Generator.standard_gamma)
    standard_normal = _legacy(Generator.standard_normal)
    standard_t = _legacy(Generator.standard_t)
    triangular = _legacy(Generator.triangular)
    vonmises = _legacy(Generator.vonmises)
    wald = _legacy(Generator.wald)
    weibull = _legacy(Generator.weibull)
    zipf = _legacy(Generator.zipf)


def _seeded(seed: Any) -> BitGenerator:
    """The older interface takes only 32-bit words."""
    if seed is None or isinstance(seed, np.random.BitGenerator):
        return BitGenerator(seed)
    words = np.asarray(seed)
    if words.size == 0 or words.ndim > 1:
        raise ValueError("Seed must be an integer, or a 1-d sequence of them that is not empty")
    numbers = [operator.index(word) for word in words.reshape(-1).tolist()]
    if not all(0 <= number < 2**32 for number in numbers):
        raise ValueError("Seed must be between 0 and 2**32 - 1")
    return BitGenerator(numbers if words.ndim else numbers[0])
