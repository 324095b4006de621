"""Weighted means, covariance and correlation."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.array import Array
from ..._core.operations import as_arrays
from ..._kernels.types import DType
from ..creation.arrays import full_like
from ..creation.diagonals import diagonal
from ..manipulation.joining import atleast_2d, concat
from ..manipulation.shapes import broadcast_to, expand_dims, transpose
from ..math.elementwise import clip, maximum, multiply, rint, sqrt
from ..ufuncs.reduce import Axis, reduced_axes, reduced_count


def average(
    a: Any,
    axis: Axis = None,
    weights: Any = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean; with `returned`, also the sum of the weights.

    With weights it waits for the device, to raise if they add up to zero.
    """
    array, *given = as_arrays(a, *_present(weights))
    if weights is None:
        mean = array.mean(axis, keepdims=keepdims)
        count = reduced_count(array, reduced_axes(array, axis))
        return (mean, full_like(mean, count, order="C")) if returned else mean

    weights = aligned_weights(given[0], array, axis)
    floor = [np.float64] if array.dtype.kind in "biu" else []
    dtype = _promoted(array, array.dtype, weights.dtype, *floor)
    total = weights.sum(axis, dtype, keepdims=keepdims)
    if (total == 0).any():
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    mean = multiply(array, weights, dtype=dtype).sum(axis, keepdims=keepdims) / total
    return (mean, broadcast_to(total, mean.shape).copy()) if returned else mean


def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
    *,
    dtype: DTypeLike | None = None,
) -> Array:
    """The covariance matrix of the rows or, without `rowvar`, of the columns."""
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"ddof must be integer, not {ddof}")
    ddof = int(not bias) if ddof is None else ddof
    samples = _variables(as_arrays(m, *_present(y)), rowvar, dtype)
    frequency = _weights("fweights", fweights, samples, are_whole=True)
    reliability = _weights("aweights", aweights, samples)

    if frequency is None and reliability is None:
        freedom: Any = max(samples.shape[1] - ddof, 0)
        if not freedom:
            warnings.warn("Degrees of freedom <= 0 for slice", RuntimeWarning, stacklevel=2)
        weighted = centred = samples - samples.mean(1, keepdims=True)
    else:
        weights = multiply(*(1 if each is None else each for each in (frequency, reliability)))
        total = weights.sum()
        lost = 1 if reliability is None else (weights * reliability).sum() / total
        freedom = maximum(total - ddof * lost, 0)
        centred = samples - average(samples, 1, weights, keepdims=True)
        weighted = centred * weights
    conjugated = weighted.conj() if weighted.dtype.kind == "c" else weighted
    covariance: Array = (centred @ conjugated.T) / freedom
    return covariance.astype(samples.dtype, copy=False).squeeze()


def corrcoef(
    x: Any, y: Any = None, rowvar: bool = True, *, dtype: DTypeLike | None = None
) -> Array:
    """Pearson's correlation coefficients of the rows or, without `rowvar`, of the columns."""
    covariance = cov(x, y, rowvar, dtype=dtype)
    if not covariance.ndim:
        return covariance / covariance
    spread = sqrt(diagonal(covariance).real)
    result = covariance / spread[:, None] / spread[None, :]
    # Rounding can carry a coefficient just past 1.
    for part in (result.real, result.imag) if result.dtype.kind == "c" else (result,):
        clip(part, -1, 1, out=part)
    return result


def _present(value: Any) -> list[Any]:
    return [] if value is None else [value]


def _promoted(array: Array, *kinds: DTypeLike) -> DType:
    return dtypes.narrowed(np.result_type(*kinds), array.device.has_float64)


def aligned_weights(weights: Array, array: Array, axis: Axis) -> Array:
    """Weights that are given along `axis`, as a view that broadcasts against the array."""
    if weights.shape == array.shape:
        return weights
    if axis is None:
        raise TypeError("Axis must be specified when shapes of a and weights differ.")
    axes = normalize_axis_tuple(axis, array.ndim)
    if weights.shape != (expected := tuple(array.shape[d] for d in axes)):
        raise ValueError(
            f"Shape of weights must be consistent with shape of a along specified axis: "
            f"{expected}, not {weights.shape}."
        )
    in_order = transpose(weights, [axes.index(d) for d in sorted(axes)])
    return expand_dims(in_order, [d for d in range(array.ndim) if d not in axes])


def _variables(arrays: list[Array], rowvar: bool, dtype: DTypeLike | None) -> Array:
    """One row for each variable."""
    if any(each.ndim > 2 for each in arrays):
        raise ValueError("cov takes arrays of at most 2 dimensions")
    if dtype is None:
        dtype = _promoted(arrays[0], np.float64, *(each.dtype for each in arrays))
    elif np.dtype(dtype).kind not in "fc":
        raise TypeError(f"A covariance needs a floating dtype, not {np.dtype(dtype)}.")
    first, *second = (atleast_2d(each).astype(dtype, copy=False) for each in arrays)
    rows = [first if rowvar or arrays[0].ndim == 1 else first.T]
    rows += [each if rowvar or len(each) == 1 else each.T for each in second]
    return concat(rows) if second else rows[0]


def _weights(name: str, given: Any, samples: Array, are_whole: bool = False) -> Array | None:
    if given is None:
        return None
    weights = as_arrays(samples, given)[1].astype(_promoted(samples, np.float64))
    if weights.shape != samples.shape[1:]:
        raise RuntimeError(f"{name} must have shape {samples.shape[1:]}, not {weights.shape}")
    if are_whole and (weights != rint(weights)).any():
        raise TypeError(f"{name} must be integer")
    if (weights < 0).any():
        raise ValueError(f"{name} cannot be negative")
    return weights
