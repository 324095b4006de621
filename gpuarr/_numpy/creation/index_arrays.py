"""Index arrays that pick a block, a diagonal or a triangle."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.array import Array
from ..._core.operations import as_arrays, common_context
from ..indexing.selection import nonzero
from .arrays import ones
from .diagonals import tri
from .ranges import arange

_Indices = tuple[Array, ...]


def ix_(*args: Any) -> _Indices:
    """Indices that pick every combination of these, as in `a[ix_(rows, columns)]`."""
    vectors = []
    for axis, (given, vector) in enumerate(zip(args, as_arrays(*args), strict=True)):
        if vector.ndim != 1:
            raise ValueError("Cross index must be 1 dimensional")
        if not vector.size and not hasattr(given, "dtype"):  # An empty list would be of floats.
            vector = vector.astype(np.intp)
        if vector.dtype == bool:
            (vector,) = nonzero(vector)
        vectors.append(vector.reshape([vector.size if d == axis else 1 for d in range(len(args))]))
    return tuple(vectors)


def diag_indices(n: int, ndim: int = 2) -> _Indices:
    """The indices of the main diagonal of an array whose axes all have length `n`."""
    return (arange(n),) * ndim


def diag_indices_from(arr: Any) -> _Indices:
    """`diag_indices` for this array."""
    shape = np.shape(arr)
    if len(shape) < 2:
        raise ValueError("input array must be at least 2-d")
    if len(set(shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")
    with common_context([arr]).device:
        return diag_indices(shape[0], len(shape))


def tril_indices(n: int, k: int = 0, m: int | None = None) -> _Indices:
    """The indices of the elements on and below diagonal `k` of a matrix of `n` by `m`."""
    return nonzero(tri(n, m, k, bool))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> _Indices:
    """The indices of the elements on and above diagonal `k` of a matrix of `n` by `m`."""
    return nonzero(~tri(n, m, k - 1, bool))


def tril_indices_from(arr: Any, k: int = 0) -> _Indices:
    """`tril_indices` for this matrix."""
    return _for_matrix(tril_indices, arr, k)


def triu_indices_from(arr: Any, k: int = 0) -> _Indices:
    """`triu_indices` for this matrix."""
    return _for_matrix(triu_indices, arr, k)


def mask_indices(n: int, mask_func: Callable[[Array, Any], Any], k: Any = 0) -> _Indices:
    """The indices of the elements that a function such as `triu` keeps of a square matrix."""
    return nonzero(mask_func(ones((n, n), int), k))


def _for_matrix(indices: Callable[[int, int, int], _Indices], matrix: Any, k: int) -> _Indices:
    if len(shape := np.shape(matrix)) != 2:
        raise ValueError("input array must be 2-d")
    with common_context([matrix]).device:
        return indices(shape[0], k, shape[1])
