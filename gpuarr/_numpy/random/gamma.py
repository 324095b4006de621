"""The gamma distribution, and the continuous ones that are made of it."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core.array import Array
from ..ufuncs.output import deliver
from .parameters import Precision, Size, Source, non_negative, positive, quietly
from .streams import Draw, exactly

# mypy: disable-error-code="no-any-return"


class GammaFamily(Source):
    def standard_gamma(
        self, shape: Any, size: Size = None, dtype: Precision = None, out: Array | None = None
    ) -> Array:
        """Gamma numbers with mean `shape` and scale 1."""
        draw, shape = self._start_for(out, size, dtype, non_negative("shape", shape))
        return deliver(gamma(draw, shape), out)

    def gamma(
        self, shape: Any, scale: Any = 1.0, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """Gamma numbers with mean `shape * scale`."""
        shape, scale = non_negative("shape", shape), non_negative("scale", scale)
        draw, shape, scale = self._start(size, dtype, shape, scale)
        return gamma(draw, shape) * scale

    def beta(self, a: Any, b: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Beta numbers in [0, 1], with mean `a / (a + b)`."""
        draw, a, b = self._start(size, dtype, positive("a", a), positive("b", b))
        odds = _ratio(draw, a, b)
        # 1 + odds is rounded, so the smaller share is found first. That keeps both ends fine.
        smaller = np.minimum(odds, 1) / (1 + odds)
        return np.where(odds > 1, 1 - smaller, smaller)  # type: ignore[return-value]

    def chisquare(self, df: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Sums of the squares of `df` normal numbers."""
        draw, df = self._start(size, dtype, positive("df", df))
        return 2 * gamma(draw, df / 2)

    def noncentral_chisquare(
        self, df: Any, nonc: Any, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """The same, where the squares of their means add up to `nonc`."""
        draw, df, nonc = self._start(size, dtype, positive("df", df), non_negative("nonc", nonc))
        is_shifted, square = _shifted_square(draw, nonc)
        return 2 * gamma(draw, (df + is_shifted) / 2) + square

    @quietly
    def f(self, dfnum: Any, dfden: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Fisher's ratios of two chi-square numbers, each over its degrees of freedom."""
        dfnum, dfden = positive("dfnum", dfnum), positive("dfden", dfden)
        draw, dfnum, dfden = self._start(size, dtype, dfnum, dfden)
        return _ratio(draw, dfnum / 2, dfden / 2) * (dfden / dfnum)

    @quietly
    def noncentral_f(
        self, dfnum: Any, dfden: Any, nonc: Any, size: Size = None, *, dtype: Precision = None
    ) -> Array:
        """The same, with a noncentral numerator."""
        checked = positive("dfnum", dfnum), positive("dfden", dfden), non_negative("nonc", nonc)
        draw, dfnum, dfden, nonc = self._start(size, dtype, *checked)
        is_shifted, square = _shifted_square(draw, nonc)
        # Both terms of the numerator may underflow along with the denominator, so each is divided.
        below = factors(draw, dfden / 2)
        shape = (dfnum + is_shifted) / 2
        central = _quotient(factors(draw, shape), shape, below, dfden / 2)
        shifted = _quotient((square / 2, None), dfden / 2, below, dfden / 2)
        return (central + np.where(is_shifted, shifted, 0)) * (dfden / dfnum)

    def standard_t(self, df: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Student's t with `df` degrees of freedom."""
        draw, df = self._start(size, dtype, positive("df", df))
        normal = draw.normal()
        body, fall = factors(draw, df / 2)
        t = normal * np.sqrt(np.where(np.isinf(df), 1, df / 2 / body))
        return t if fall is None else t * exactly("exp", fall / _above_zero(df))


def factors(draw: Draw, shape: Any) -> tuple[Array, Any]:
    """A gamma number as `body * exp(-fall / shape)`, which cannot underflow in this form.

    `fall` is zero for shapes from 1 on, and None if the host can tell that all are.
    """
    is_small = shape < 1
    body = draw.real("gamma", shape + is_small)
    if isinstance(shape, Array) or is_small.any():
        return body, draw.real("exponential", is_small)
    draw.skip_lane()
    return body, None


def gamma(draw: Draw, shape: Any) -> Array:
    body, fall = factors(draw, shape)
    return body if fall is None else body * exactly("exp", -fall / shape)


def _above_zero(shape: Any) -> Any:
    """A positive parameter may have been rounded to zero."""
    return np.maximum(shape, np.finfo(shape.dtype).tiny)


def _ratio(draw: Draw, a: Any, b: Any) -> Array:
    return _quotient(factors(draw, a), a, factors(draw, b), b)


@quietly
def _quotient(above: tuple[Any, Any], a: Any, below: tuple[Any, Any], b: Any) -> Array:
    """Of two results of `factors`, for the shapes `a` and `b`."""
    quotient = above[0] / below[0]
    if above[1] is None and below[1] is None:
        return quotient
    a, b = _above_zero(a), _above_zero(b)
    unit = np.minimum(np.minimum(a, b), 1)  # Dividing by it last keeps both exponents finite.
    fall = 0 if above[1] is None else above[1] * (unit / a)
    rise = 0 if below[1] is None else below[1] * (unit / b)
    return quotient * exactly("exp", (rise - fall) / unit)


def _shifted_square(draw: Draw, nonc: Any) -> tuple[Any, Any]:
    """Whether a noncentral chi-square number has a part that is not central, and that part.

    It has two more degrees of freedom for each event of a Poisson process up to `nonc / 2`. If
    there is a first event, one of its two is a normal number that can carry all that is left of
    `nonc`, and the other is central. So no Poisson number is needed, which might not fit int64.
    """
    left = nonc - draw.real("exponential", 2)
    is_shifted = ~(left <= 0)
    return is_shifted, np.where(is_shifted, np.square(draw.normal() + np.sqrt(left)), 0)
