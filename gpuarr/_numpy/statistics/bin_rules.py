"""The rules that choose a histogram's number of bins. Only a few statistics are downloaded."""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np

from ..._core import dtypes, host
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.lookup import counting
from ..indexing.selection import where
from ..sorting.searching import searchsorted
from ..sorting.sort import sort
from .quantiles import percentile

_RULES = ("auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt")
_STONE_CELLS = 1 << 24
"""Edges that Stone's rule tries at once."""


def count_by_rule(rule: str, values: Array, first: Any, last: Any) -> int:
    """The number of bins from `first` to `last`, for a vector of values that lie between them."""
    if rule not in _RULES:
        raise ValueError(f"{rule!r} is not a valid estimator for `bins`. Use {', '.join(_RULES)}.")
    width = _width(rule, values, first, last) if values.size else 0
    if not width:
        return 1
    return int(np.ceil((last - first) / (max(width, 1) if values.dtype.kind in "iu" else width)))


def _width(rule: str, values: Array, first: Any, last: Any) -> Any:
    # NumPy's scalars keep the arithmetic in NumPy's dtypes, which can decide the last bin.
    n = values.size
    low, high = (host.snapshot(each)[()] for each in (values.min(), values.max()))
    spread = high - low if values.dtype.kind == "f" else np.float64(int(high) - int(low))
    widths = {
        "sqrt": spread / np.sqrt(n),
        "sturges": spread / (np.log2(n) + 1.0),
        "rice": spread / (2.0 * n ** (1.0 / 3)),
    }
    if rule in widths or not spread:
        return widths.get(rule, 0)
    if rule == "scott":
        return (24.0 * np.pi**0.5 / n) ** (1.0 / 3.0) * host.snapshot(values.std())[()]
    if rule == "doane":
        if n < 3:
            return 0
        skew = float((((values - values.mean()) / values.std()) ** 3).mean())
        error = np.sqrt(6.0 * (n - 2) / ((n + 1.0) * (n + 3)))
        return spread / (1.0 + np.log2(n) + np.log2(1.0 + abs(skew) / error))
    if rule == "stone":
        return spread / _count_of_least_risk(values, first, last)
    upper, lower = host.snapshot(percentile(values, [75, 25]))
    by_quartiles = 2.0 * (upper - lower) * n ** (-1.0 / 3.0)
    if rule == "fd":
        return by_quartiles
    return min(max(by_quartiles, widths["sqrt"] / 2), widths["sturges"])


def _count_of_least_risk(values: Array, first: Any, last: Any) -> int:
    """Stone's cross-validation. A matrix has the edges of each candidate in a row."""
    n, real = values.size, dtypes.chosen(None, float, context_of(values))
    most = max(100, math.isqrt(n))
    ordered, risks = sort(values), []
    numbers, step = counting(values, (most + 1,)), max(1, _STONE_CELLS // most)
    for start in range(1, most + 1, step):
        bins = numbers[start : start + step, None]
        dtype = dtypes.chosen(None, first.dtype, context_of(values))
        edges = numbers.astype(dtype) * (dtype.type(last - first) / bins.astype(dtype))
        below = where(numbers < bins, searchsorted(ordered, edges + dtype.type(first)), n)
        shares = (below[:, 1:] - below[:, :-1]).astype(real) / n
        risks.append(host.snapshot((2 - (n + 1) * (shares * shares).sum(1)) * bins[:, 0]))
    best = int(np.concatenate(risks).argmin()) + 1
    if best == most:
        warnings.warn("The number of bins estimated may be suboptimal.", RuntimeWarning, 6)
    return best
