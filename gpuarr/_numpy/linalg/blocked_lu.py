"""LU with partial pivoting of one large matrix, by recursion on its columns.

No step runs on the host. `is_singular` and `sign` each download one number.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np

from ..._core.array import Array
from ..._core.write import writing
from ..._kernels.linalg import blocked as kernels
from ..creation.arrays import empty
from ..creation.diagonals import diagonal
from ..creation.ranges import arange
from ..indexing.taking import take
from .blocked import as_matrix, solve_triangular, working_copy

if TYPE_CHECKING:
    from ..._runtime.context import Buffer


class LU:
    """`a[order] = L @ U`, with both triangles in one matrix and L's diagonal of ones left out.

    A singular matrix raises nothing; see `is_singular`.
    """

    def __init__(self, a: Array) -> None:
        self._factors = working_copy(a)
        self._order = arange(len(a), dtype=np.int32, device=a.device)
        self._distances = empty(len(a), np.int32, device=a.device)
        """Step `j` swapped row `j` with the one this far below it."""
        with (
            writing(self._factors),
            writing(self._order) as order,
            writing(self._distances) as distances,
        ):
            _factor(as_matrix(self._factors), distances, order, 0, len(a))

    @functools.cached_property
    def is_singular(self) -> bool:
        """Whether a pivot is exactly zero."""
        return bool((self.diagonal() == 0).any())

    @functools.cached_property
    def sign(self) -> int:
        """The determinant of the permutation."""
        return -1 if int((self._distances != 0).sum()) % 2 else 1

    def diagonal(self) -> Array:
        """The pivots, read-only."""
        return diagonal(self._factors)

    def solve(self, b: Array) -> Array:
        """The `x` of `a @ x = b`, for a matrix `b` of the same dtype."""
        x = empty(b.shape, self._factors.dtype, device=b.device)
        if x.size:
            x[...] = take(b, self._order, axis=0, mode="clip")  # "raise" would wait to check.
            solve_triangular(self._factors, x, is_lower=True, has_unit_diagonal=True)
            solve_triangular(self._factors, x, is_lower=False)
        return x


def _factor(a: kernels.Matrix, distances: Buffer, order: Buffer, first: int, last: int) -> None:
    """Factor these columns, which have had the updates from all earlier ones."""
    if last - first <= kernels.LU_WIDTH:
        kernels.eliminate(a.block(first, a.rows, first, last), distances, first)
        return kernels.swap_rows(a, distances, order, first, last - first)
    middle = first + kernels.first_half(last - first, kernels.LU_WIDTH)
    left, right, below = (first, middle), (middle, last), (middle, a.rows)
    _factor(a, distances, order, first, middle)
    upper = a.block(*left, *right)
    kernels.solve_triangular(a.block(*left, *left), upper, is_lower=True, has_unit_diagonal=True)
    kernels.multiply(a.block(*below, *right), a.block(*below, *left), upper, subtract=True)
    _factor(a, distances, order, middle, last)
