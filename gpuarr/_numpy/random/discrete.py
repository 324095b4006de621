"""The distributions of counts. They give int64, and work in the device's widest reals."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..._core.array import Array
from ..._kernels.types import code
from .gamma import gamma
from .parameters import Size, Source, positive, probability, quietly, real, refuse, whole
from .streams import INT64, Draw, of_integers

# mypy: disable-error-code="no-any-return"

_LARGEST_MEAN = 2**63 - 10 * math.sqrt(2**63)
"""Of a Poisson number that fits int64."""
LARGEST_URN = 10**9
"""NumPy's limit for the hypergeometric distributions."""


class Discrete(Source):
    def poisson(self, lam: Any = 1.0, size: Size = None) -> Array:
        """Poisson counts with mean `lam`."""
        lam = real(lam)
        if not np.all((lam >= 0) & (lam <= _LARGEST_MEAN)):
            refuse(lam > _LARGEST_MEAN, "lam value too large")
            raise ValueError("lam < 0 or lam is NaN")
        draw, lam = self._start(size, None, lam)
        return draw.count("poisson", lam)

    def binomial(self, n: Any, p: Any, size: Size = None) -> Array:
        """Successes in `n` trials, each with the probability `p`."""
        n, p = whole("n", n), probability("p", p)
        draw, n, p, q = self._start(size, None, n, p, 1 - p)
        return binomial(draw, n, p, q)

    @quietly
    def negative_binomial(self, n: Any, p: Any, size: Size = None) -> Array:
        """Failures before the `n`-th success."""
        n, p = positive("n", n), probability("p", p, excluded=0)
        refuse(np.isnan(n), "n must not be NaN")
        odds = (1 - p) / p
        refuse(odds * (n + 10 * np.sqrt(n)) > _LARGEST_MEAN, "n too large or p too small")
        draw, n, odds = self._start(size, None, n, odds)
        return draw.count("poisson", np.where(odds == 0, 0, gamma(draw, n) * odds))

    def geometric(self, p: Any, size: Size = None) -> Array:
        """Trials up to and with the first success."""
        draw, p = self._start(size, None, probability("p", p, excluded=0))
        return draw.count("geometric", p)

    def hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Size = None) -> Array:
        """Good items among `nsample` that are taken without replacement."""
        ngood, nbad = whole("ngood", ngood), whole("nbad", nbad)
        refuse(
            np.maximum(ngood, nbad) >= LARGEST_URN,
            f"both ngood and nbad must be less than {LARGEST_URN}",
        )
        return self._hypergeometric(ngood, nbad, whole("nsample", nsample), size)

    def _hypergeometric(self, ngood: Any, nbad: Any, nsample: Any, size: Size) -> Array:
        refuse(nsample - ngood > nbad, "ngood + nbad < nsample")
        return hypergeometric(*self._start(size, None, ngood, nbad, nsample))

    def logseries(self, p: Any, size: Size = None) -> Array:
        """Counts from 1 on, with probabilities in proportion to `p**k / k`."""
        draw, p = self._start(size, None, probability("p", p, excluded=1))
        return draw.count("logseries", p)

    def zipf(self, a: Any, size: Size = None) -> Array:
        """Counts from 1 on, with probabilities in proportion to `k**-a`."""
        a = real(a)
        refuse(~(a > 1), "a <= 1 or a is NaN")
        draw, excess = self._start(size, None, np.minimum(a - 1, 1024))  # Then all are 1.
        return draw.count("zipf", excess)


def binomial(draw: Draw, n: Any, p: Any, q: Any, lanes: Array | None = None) -> Array:
    """`q` is `1 - p`, as known before rounding. The kernel counts the rarer outcome."""
    rarer = draw.count("binomial", n, np.minimum(p, q), lanes=lanes)
    return np.where(p > q, n - rarer, rarer)  # type: ignore[return-value]


def hypergeometric(
    draw: Draw, good: Any, bad: Any, sample: Any, lanes: Array | None = None
) -> Array:
    function = of_integers(f"hypergeometric_{code(draw.dtype)}", INT64)
    return draw.part(function, good, bad, sample, lanes=lanes)
