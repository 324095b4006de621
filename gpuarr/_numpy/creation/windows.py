"""Window functions. They are computed from each element's position, so they fuse."""

from __future__ import annotations

import math
from collections.abc import Callable

from ..._core.array import Array
from ..math.elementwise import absolute, cos, i0, sqrt
from .arrays import ones
from .ranges import arange, single_number


def bartlett(M: int) -> Array:
    """The triangular window of `M` points."""
    return _window(M, lambda n, last: 1 - absolute(n) / last)


def blackman(M: int) -> Array:
    """The Blackman window of `M` points."""
    return _window(
        M, lambda n, last: 0.42 + 0.5 * cos(math.pi * n / last) + 0.08 * cos(math.tau * n / last)
    )


def hamming(M: int) -> Array:
    """The Hamming window of `M` points."""
    return _window(M, lambda n, last: 0.54 + 0.46 * cos(math.pi * n / last))


def hanning(M: int) -> Array:
    """The Hann window of `M` points."""
    return _window(M, lambda n, last: 0.5 + 0.5 * cos(math.pi * n / last))


def kaiser(M: int, beta: float) -> Array:
    """The Kaiser window of `M` points. A larger `beta` makes it narrower."""
    shape = float(single_number(beta))
    return _window(M, lambda n, last: i0(shape * sqrt(1 - (n / last) ** 2)) / i0(shape))


def _window(length: int, formula: Callable[[Array, float], Array]) -> Array:
    """`formula(n, last)` for `n` from `-last` to `last`, which makes the window symmetric."""
    points = float(single_number(length))
    if points <= 1:
        return ones(int(points == 1))
    return formula(2 * arange(math.ceil(points - 0.5)) - (points - 1), points - 1)
