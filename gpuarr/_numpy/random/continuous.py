"""The continuous distributions that are a formula of uniform, normal or exponential numbers."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..._core.array import Array
from ..._core.operations import common_context
from ..ufuncs.output import deliver
from .parameters import (
    Precision,
    Size,
    Source,
    non_negative,
    positive,
    quietly,
    real,
    real_dtype,
    refuse,
)
from .streams import exactly

# mypy: disable-error-code="no-any-return"


class Continuous(Source):
    def random(self, size: Size = None, dtype: Precision = None, out: Array | None = None) -> Array:
        """Uniform numbers in [0, 1), as float64 or float32."""
        (draw,) = self._start_for(out, size, dtype)
        return deliver(draw.uniform(), out)

    def uniform(
        self, low: Any = 0.0, high: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Uniform numbers from `low` up to `high`."""
        return self._uniform(low, high, size, dtype, may_descend=False)

    @quietly
    def _uniform(
        self, low: Any, high: Any, size: Size, dtype: Precision, may_descend: bool
    ) -> Array:
        target = real_dtype(dtype, common_context([low, high]))
        low, high = (real(each).astype(target, copy=False) for each in (low, high))
        width = high - low
        if not np.isfinite(width).all():
            raise OverflowError(f"high - low exceeds the range of {target}")
        refuse(not may_descend and width < 0, "high - low < 0")
        draw, low, width = self._start(size, target, low, width)
        return draw.uniform() * width + low

    def standard_normal(
        self, size: Size = None, dtype: Precision = None, out: Array | None = None
    ) -> Array:
        """Normal numbers with mean 0 and standard deviation 1, as float64 or float32."""
        (draw,) = self._start_for(out, size, dtype)
        return deliver(draw.normal(), out)

    def normal(
        self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Normal numbers with mean `loc` and standard deviation `scale`."""
        scale = real(scale)
        refuse(scale < 0, "scale < 0")
        draw, loc, scale = self._start(size, dtype, real(loc), scale)
        return draw.normal() * scale + loc

    def lognormal(
        self, mean: Any = 0.0, sigma: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Numbers whose logarithms are normal, with that mean and standard deviation."""
        return exactly("exp", self.normal(mean, non_negative("sigma", sigma), size, dtype=dtype))

    def standard_exponential(
        self,
        size: Size = None,
        dtype: Precision = None,
        method: str = "zig",
        out: Array | None = None,
    ) -> Array:
        """Exponential numbers with mean 1. Every `method` gives the same."""
        (draw,) = self._start_for(out, size, dtype)
        return deliver(draw.real("exponential"), out)

    def exponential(self, scale: Any = 1.0, size: Size = None, *, dtype: Precision = None) -> Array:
        """Exponential numbers with mean `scale`."""
        draw, scale = self._start(size, dtype, non_negative("scale", scale))
        return draw.real("exponential", scale)

    def laplace(
        self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Numbers that lie an exponential distance to either side of `loc`."""
        draw, loc, scale = self._start(size, dtype, real(loc), non_negative("scale", scale))
        return draw.real("laplace", scale) + loc

    def logistic(
        self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Numbers whose distribution function is the logistic curve."""
        draw, loc, scale = self._start(size, dtype, real(loc), non_negative("scale", scale))
        return draw.real("logistic", scale) + loc

    def gumbel(
        self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Gumbel's distribution of maxima, with its mode at `loc`."""
        draw, loc, scale = self._start(size, dtype, real(loc), non_negative("scale", scale))
        return loc - exactly("log", draw.real("exponential")) * scale

    def standard_cauchy(self, size: Size = None, *, dtype: Precision = None) -> Array:
        """Cauchy numbers, with quartiles at -1 and 1."""
        (draw,) = self._start(size, dtype)
        return draw.real("cauchy")

    def rayleigh(self, scale: Any = 1.0, size: Size = None, *, dtype: Precision = None) -> Array:
        """Lengths of pairs of normal numbers with standard deviation `scale`."""
        draw, scale = self._start(size, dtype, non_negative("scale", scale))
        return np.sqrt(draw.real("exponential", 2)) * scale

    def weibull(self, a: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Exponential numbers to the power `1 / a`."""
        draw, a = self._start(size, dtype, non_negative("a", a))
        power = exactly("exp", exactly("log", draw.real("exponential")) / a)
        return np.where(a == 0, 0, power)  # type: ignore[return-value]

    def pareto(self, a: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Pareto numbers of shape `a`, less 1: the Lomax distribution."""
        draw, a = self._start(size, dtype, positive("a", a))
        return exactly("expm1", draw.real("exponential") / a)

    def power(self, a: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Numbers in [0, 1] with the density `a * x**(a - 1)`."""
        draw, a = self._start(size, dtype, positive("a", a))
        return exactly("exp", draw.real("exponential", -1) / a)

    @quietly
    def triangular(
        self, left: Any, mode: Any, right: Any, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Numbers whose density rises from `left` to `mode`, and falls to `right`."""
        left, mode, right = real(left), real(mode), real(right)
        refuse(left > mode, "left > mode")
        refuse(mode > right, "mode > right")
        refuse(left == right, "left == right")
        width = right - left
        shares = (mode - left) / width, (right - mode) / width
        draw, left, right, width, rising, falling = self._start(
            size, dtype, left, right, width, *shares
        )
        u = draw.uniform()
        is_rising = u < rising
        distance = np.sqrt(np.where(is_rising, u * rising, (1 - u) * falling)) * width
        return np.clip(np.where(is_rising, left + distance, right - distance), left, right)

    @quietly
    def wald(self, mean: Any, scale: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Inverse Gaussian numbers."""
        mean, scale = positive("mean", mean), positive("scale", scale)
        draw, mean, spread = self._start(size, dtype, mean, mean / scale / 2)
        # Michael, Schucany and Haas (1976). Their two roots are mean / ratio and mean * ratio.
        y = np.square(draw.normal()) * spread
        ratio = 1 + y + np.sqrt(y) * np.sqrt(y + 2)
        is_larger = (1 - draw.uniform()) * (1 + ratio) <= 1
        return np.where(is_larger, mean * ratio, mean / ratio)

    def vonmises(self, mu: Any, kappa: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Angles in [-pi, pi] around `mu`, with the concentration `kappa`."""
        draw, mu, kappa = self._start(size, dtype, real(mu), non_negative("kappa", kappa))
        angle = draw.real("vonmises", kappa) + mu
        return np.clip(angle - np.rint(angle * (1 / math.tau)) * math.tau, -math.pi, math.pi)
