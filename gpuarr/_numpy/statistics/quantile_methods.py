"""Where each of NumPy's methods looks for the quantiles `q` among `n` sorted values.

Both are NumPy arrays or both are device arrays. Ranks count from 0, and may lie past either end.
The order of the arithmetic is NumPy's, since a rounding error can decide which value is picked.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def _closest_observation(n: Any, q: Any) -> Any:
    """Halfway between two values, the one with an odd rank."""
    place = n * q - 1 - 0.5
    return np.floor(place) + (place % 2 != 1)


PICKING: dict[str, Callable[[Any, Any], Any]] = {
    "inverted_cdf": lambda n, q: np.ceil(n * q - 1),
    "closest_observation": _closest_observation,
    "lower": lambda n, q: np.floor((n - 1) * q),
    "higher": lambda n, q: np.ceil((n - 1) * q),
    "nearest": lambda n, q: np.rint((n - 1) * q),
}
"""The methods that pick one of the values, and its rank."""

_PLOTTING_POSITIONS = {
    "interpolated_inverted_cdf": (0, 1),
    "hazen": (1 / 2, 1 / 2),
    "weibull": (0, 0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (3 / 8, 3 / 8),
}
"""Hyndman and Fan's alpha and beta."""

METHODS = ("linear", "midpoint", "averaged_inverted_cdf", *_PLOTTING_POSITIONS, *PICKING)


def between(method: str, n: Any, q: Any) -> tuple[Any, Any]:
    """For the other methods, the rank of the lower value, and the weight of the one after it."""
    if method in _PLOTTING_POSITIONS:
        alpha, beta = _PLOTTING_POSITIONS[method]
        place = n * q + (alpha + q * (1 - alpha - beta)) - 1
    else:
        place = n * q - 1 if method == "averaged_inverted_cdf" else (n - 1) * q
    rank = np.floor(place)
    if method == "midpoint":
        return rank, np.ceil(place - rank) / 2
    if method == "averaged_inverted_cdf":
        return rank, (np.ceil(place - rank) + 1) / 2
    return rank, place - rank
