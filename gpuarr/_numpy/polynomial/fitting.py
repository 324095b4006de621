"""Least-squares fits of polynomials."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from ..creation.arrays import empty
from ..indexing.selection import where
from ..linalg.least_squares import lstsq
from ..linalg.norms import vector_norm
from ..linalg.square import inv
from ..manipulation.shapes import broadcast_to
from ..math.cumulative import cumprod

_MOST_POINTS_IN_CUTOFF = 64


class Fit(NamedTuple):
    coefficients: Array
    diagnostics: list[Any]
    """The sums of squared residuals, the rank, the singular values and the cutoff."""
    scaled_terms: Array
    """The weighted matrix of the system, with each column divided by its norm in `scales`."""
    scales: Array


def vander(x: Any, N: int | None = None, increasing: bool = False) -> Array:
    """The matrix whose columns are the first `N` powers of `x`, by default the highest first."""
    points = as_array(x)
    if points.ndim != 1:
        raise ValueError("x must be a one-dimensional array or sequence.")
    count = len(points) if N is None else operator.index(N)
    dtype = dtypes.chosen(None, np.promote_types(points.dtype, int), context_of(points))
    result = empty((len(points), count), dtype, device=points.device)
    rising = result if increasing else result[:, ::-1]
    rising[:, :1] = 1
    if count > 1:
        rising[:, 1:] = cumprod(broadcast_to(points[:, None], (len(points), count - 1)), 1, dtype)
    return result


def polyfit(
    x: Any,
    y: Any,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: Any = None,
    cov: bool | str = False,
) -> Any:
    """The coefficients, highest power first, of the polynomial that fits `y` best."""
    if deg < 0:
        raise ValueError("expected deg >= 0")
    count = int(deg) + 1
    fit = fit_terms(lambda points: vander(points, count), x, y, w, rcond, warns=not full)
    if full:
        return fit.coefficients, *fit.diagnostics
    if not cov:
        return fit.coefficients
    terms = fit.scaled_terms
    covariance = inv(terms.T @ terms) / (fit.scales[:, None] * fit.scales)
    if fit.coefficients.ndim == 2:
        covariance = covariance[..., None]
    if cov == "unscaled":
        return fit.coefficients, covariance
    if len(terms) <= count:
        raise ValueError(
            "the number of data points must exceed order to scale the covariance matrix"
        )
    return fit.coefficients, covariance * (fit.diagnostics[0] / (len(terms) - count))


def fit_terms(
    terms_at: Callable[[Array], Array], x: Any, y: Any, w: Any, rcond: Any, *, warns: bool
) -> Fit:
    """The combination of the columns of `terms_at(x)` that comes nearest to `y`."""
    x, y, *weights = (each + 0.0 for each in as_arrays(x, y, *([] if w is None else [w])))
    if x.ndim != 1 or not x.size:
        raise TypeError("expected a non-empty 1D vector for x")
    if y.ndim not in (1, 2):
        raise TypeError("expected 1D or 2D array for y")
    if len(x) != len(y) or any(each.shape != x.shape for each in weights):
        raise TypeError("expected x, y and the vector w to have the same length")
    terms = terms_at(x)
    for each in weights:
        terms, y = terms * each[:, None], (y.T * each).T
    if rcond is None:
        # NumPy's cutoff grows with the points. In float32, it would discard real terms of a fit
        # that NumPy, given the same program, makes in float64.
        samples = len(x) if x.device.has_float64 else min(len(x), _MOST_POINTS_IN_CUTOFF)
        rcond = samples * np.finfo(x.dtype).eps
    # Columns of one size make the system far better conditioned.
    norms = vector_norm(terms, axis=0)
    scales = where(norms == 0, 1, norms)
    terms = terms / scales
    solution, residuals, rank, singular_values = lstsq(terms, y, float(rcond))
    if warns and rank != terms.shape[1]:
        warnings.warn("The fit may be poorly conditioned", np.exceptions.RankWarning, stacklevel=3)
    return Fit((solution.T / scales).T, [residuals, rank, singular_values, rcond], terms, scales)
