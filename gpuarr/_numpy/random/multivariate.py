"""The distributions of vectors, which lie along the last axis of the result."""

from __future__ import annotations

import math
import operator
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.array import Array
from ..._core.execution import evaluate
from ..._core.layout import broadcast_shapes
from ..._core.operations import common_context
from ..creation.arrays import asarray
from ..creation.ranges import arange
from ..manipulation.joining import concatenate
from .discrete import LARGEST_URN, binomial, hypergeometric
from .gamma import factors
from .parameters import (
    Precision,
    Size,
    Source,
    probability,
    quietly,
    real,
    refuse,
    result_shape,
    whole,
)
from .streams import UINT64, Draw, exactly

# mypy: disable-error-code="no-any-return"

Split = Callable[[Draw, Any, Any, Any, Array], Array]
"""How many of some items fall on the left, given the weights on either side, and the lanes."""


class Multivariate(Source):
    def multivariate_normal(
        self,
        mean: Any,
        cov: Any,
        size: Size = None,
        check_valid: str = "warn",
        tol: float = 1e-8,
        *,
        method: str = "svd",
        dtype: Precision = None,
    ) -> Array:
        """Normal vectors with that mean and covariance matrix."""
        if method not in ("svd", "eigh", "cholesky"):
            raise ValueError("method must be one of {'eigh', 'svd', 'cholesky'}")
        if check_valid not in ("warn", "raise", "ignore"):
            raise ValueError("check_valid must equal 'warn', 'raise', or 'ignore'")
        mean, cov = real(mean), real(cov)
        if mean.ndim != 1:
            raise ValueError("mean must be 1 dimensional")
        if cov.ndim != 2 or cov.shape[0] != cov.shape[1]:
            raise ValueError("cov must be 2 dimensional and square")
        if len(mean) != len(cov):
            raise ValueError("mean and cov must have same length")
        root = np.linalg.cholesky(cov) if method == "cholesky" else _root(cov, check_valid, tol)
        # A row of the root stands in for it, since only parameters of that shape broadcast.
        draw, mean, _ = self._start((*result_shape(size), len(mean)), dtype, mean, root.diagonal())
        return draw.normal() @ root.astype(draw.dtype, copy=False).T + mean

    @quietly
    def dirichlet(self, alpha: Any, size: Size = None, *, dtype: Precision = None) -> Array:
        """Shares that add up to 1, with means in proportion to `alpha`."""
        alpha = real(alpha)
        if alpha.ndim != 1:
            raise ValueError(f"alpha must be 1 dimensional, not of shape {alpha.shape}")
        refuse(alpha < 0, "alpha < 0")
        draw, alpha = self._start((*result_shape(size), len(alpha)), dtype, alpha)
        weights, fall = factors(draw, alpha)
        if fall is not None and len(alpha):
            # Scale each vector so that its largest weight cannot underflow.
            unit = np.minimum(alpha.max(), 1)
            fall = fall * (unit / alpha)
            scale = exactly("exp", (fall.min(-1, keepdims=True) - fall) / unit)
            weights = np.where(alpha == 0, 0, weights * scale)  # type: ignore[assignment]
        evaluate(weights)
        total = weights.sum(-1, keepdims=True)
        return weights / np.where(total == 0, 1, total)

    def multinomial(self, n: Any, pvals: Any, size: Size = None) -> Array:
        """How often each outcome occurs in `n` trials. The last has what is left of 1."""
        n, pvals = whole("n", n), probability("pvals", pvals)
        if not pvals.ndim or not pvals.shape[-1]:
            raise ValueError("pvals must have at least 1 dimension, and the last must not be empty")
        others = pvals[..., :-1]
        total = _levels(np.concatenate([others, np.zeros_like(pvals[..., :1])], -1))[0]
        slack = max(1e-12, 4 * np.finfo(pvals.dtype).eps)
        refuse(total > 1 + slack, "sum(pvals[:-1]) > 1.0. Pass pvals / pvals.sum(), as float64.")
        weights = np.concatenate([others, np.maximum(1 - total, 0)], -1)
        return self._share_out(n, weights, size, _by_chance)

    def multivariate_hypergeometric(
        self, colors: Any, nsample: Any, size: Size = None, method: str = "marginals"
    ) -> Array:
        """How many of each colour are among `nsample` items taken without replacement."""
        if method not in ("count", "marginals"):
            raise ValueError('method must be "count" or "marginals".')
        try:
            sample = whole("nsample", operator.index(nsample))
        except (TypeError, OverflowError):
            raise ValueError("nsample must be an integer that fits int64") from None
        colors = colors if isinstance(colors, Array) else np.asarray(colors)
        if colors.ndim != 1 or (colors.size and colors.dtype.kind not in "iu"):
            raise ValueError("colors must be a one-dimensional sequence of nonnegative integers")
        colors = whole("colors", colors.astype(np.int64))
        refuse(real(colors).sum() >= 2.0**63, "sum(colors) must fit int64")
        total = int(colors.sum())
        if method == "marginals" and total >= LARGEST_URN:
            raise ValueError(f'With "marginals", sum(colors) must be less than {LARGEST_URN}.')
        refuse(sample > total, "nsample > sum(colors)")
        return self._share_out(sample, colors, size, _from_urn)

    def _share_out(self, items: Any, weights: Any, size: Size, split: Split) -> Array:
        """Share items between two halves of the outcomes, then within each half, and so on."""
        device = common_context([items, weights]).device
        outcomes = weights.shape[-1]
        rows = broadcast_shapes([items.shape, weights.shape[:-1]])
        rows = result_shape(size, np.broadcast_to(0, rows))
        counts = asarray(items, device=device)[..., None]
        draw, _ = self._start((*rows, 1), None, counts)
        counts = np.broadcast_to(counts, draw.shape)  # type: ignore[assignment]
        for level in _levels(weights)[1:]:
            half = level.shape[-1] // 2
            lanes = arange(half, 2 * half, dtype=UINT64, device=device)
            left = split(draw, counts, level[..., :half], level[..., half:], lanes)
            evaluate(left)
            counts = concatenate([left, counts - left], axis=-1)
        return counts[..., :outcomes].copy()


def _levels(weights: Any) -> list[Any]:
    """Ever more sums, from the total to the weights. Each level is the next one's halves added."""
    length = weights.shape[-1]
    padding = (1 << max(length - 1, 0).bit_length()) - length
    if padding:
        zeros = np.zeros_like(weights, shape=(*weights.shape[:-1], padding))
        weights = np.concatenate([weights, zeros], -1)
    levels = [weights]
    while half := levels[0].shape[-1] // 2:
        levels.insert(0, levels[0][..., :half] + levels[0][..., half:])
    return levels


def _by_chance(draw: Draw, items: Any, left: Any, right: Any, lanes: Array) -> Array:
    total = np.where(left + right == 0, 1, left + right)
    p, q = ((each / total).astype(draw.dtype, copy=False) for each in (left, right))
    return binomial(draw, items, p, q, lanes)


def _from_urn(draw: Draw, items: Any, left: Any, right: Any, lanes: Array) -> Array:
    return hypergeometric(draw, left, right, items, lanes)


def _root(cov: Any, check_valid: str, tol: float) -> Any:
    """The symmetric square root, which does not depend on the signs that eigenvectors are given."""
    if not np.isfinite(cov).all():
        raise np.linalg.LinAlgError("cov must be finite")
    values, vectors = np.linalg.eigh(cov)
    root = (vectors * np.sqrt(abs(values))) @ vectors.T
    if check_valid != "ignore" and cov.size:
        rounding = 16 * math.sqrt(len(cov)) * np.finfo(cov.dtype).eps * float(abs(values).max())
        if not np.allclose(root @ root, cov, rtol=tol, atol=tol + rounding):
            message = "covariance is not symmetric positive-semidefinite."
            if check_valid == "raise":
                raise ValueError(message)
            warnings.warn(message, RuntimeWarning, stacklevel=3)
    return root
