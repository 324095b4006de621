"""The Cholesky factor of one large matrix, by recursion on its columns.

No step runs on the host, which downloads one flag at the end.
"""

from __future__ import annotations

import numpy as np

from ..._core.access import context_of
from ..._core.array import Array
from ..._core.write import writing
from ..._kernels.linalg import blocked as kernels
from ..creation.arrays import ascontiguousarray, zeros
from ..creation.diagonals import tril
from .blocked import as_matrix, conjugated, multiply, solve_triangular, working_copy

_PANEL = 64
# Updates up to this wide are one product, which also fills the triangle that is not needed.
_CPU_SQUARE, _GPU_SQUARE = 256, 1024


def cholesky(a: Array) -> Array:
    """The lower factor. Only the lower triangle of `a` is read."""
    work, has_failed = working_copy(a), zeros((), np.int32, device=a.device)
    _factor(work, has_failed)
    if has_failed:
        raise np.linalg.LinAlgError("Matrix is not positive definite")
    return ascontiguousarray(tril(work))


def _factor(a: Array, has_failed: Array) -> None:
    """Factor the square at the top of `a`, and solve for the rows below it."""
    rows, columns = a.shape
    if columns > _PANEL:
        half = kernels.first_half(columns, _PANEL)
        _factor(a[:, :half], has_failed)
        _subtract_lower(a[half:, half:], a[half:, :half], conjugated(a[half:columns, :half]))
        return _factor(a[half:, half:], has_failed)
    top = a[:columns]
    with writing(top), writing(has_failed) as flag:
        kernels.cholesky(as_matrix(top), flag)
    if rows > columns:
        solve_triangular(conjugated(top), a[columns:].T, is_lower=True)


def _subtract_lower(c: Array, a: Array, b: Array) -> None:
    """`c -= a @ b.T`, at least on and below the diagonal."""
    width = _CPU_SQUARE if context_of(c).capabilities.cpu_kernels else _GPU_SQUARE
    for first in range(0, c.shape[1], width):
        last = first + width
        multiply(c[first:, first:last], a[first:], b[first:last].T, subtract=True)
