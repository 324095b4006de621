"""The kernels in `cl/sparse`."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ....scipy import sparse
from ..trial import Trial


def products(trial: Trial) -> None:
    _products(trial, np.float32, [(), (3,)])


def complex_products(trial: Trial) -> None:
    """The widest values take the most local memory."""
    _products(trial, np.complex128 if trial.device.has_float64 else np.complex64, [()])


def conjugate_gradients(trial: Trial) -> None:
    """The first step, whose length comes from a dot product in the product's kernel."""
    for size in trial.sizes(601, large=100_003):
        matrix, rows, columns, data = _uneven(trial, size, np.float32)
        b = trial.whole(size).astype(float)
        curvature = np.sum(b[rows] * data * b[columns])
        x = sparse.linalg.cg(matrix, b.astype(np.float32), maxiter=1)[0]
        trial.near(f"a step of cg with {size} rows", x, b * (b @ b) / curvature, 4)
    for size in trial.sizes(1201, large=3_000_003):
        # With three distinct eigenvalues, three steps reach the solution.
        diagonal, b = np.arange(size, dtype=np.float32) % 3 + 1, trial.normal(size)
        matrix = sparse.csr_array((diagonal, np.arange(size), np.arange(size + 1)))
        x, info = sparse.linalg.cg(matrix, b, rtol=1e-3, maxiter=5)
        trial.same(f"the status of cg with {size} rows", info, 0)
        trial.near(f"cg with {size} rows", x, b / diagonal, 32)


def _products(trial: Trial, dtype: DTypeLike, trailing_shapes: list[tuple[int, ...]]) -> None:
    for size in trial.sizes(601, large=100_003):
        matrix, rows, columns, data = _uneven(trial, size, dtype)
        for trailing in trailing_shapes:
            x = trial.whole((size, *trailing), dtype)
            expected = np.zeros_like(x)
            np.add.at(expected, rows, (data * x[columns].T).T)
            trial.same(f"{x.dtype} CSR {matrix.shape} times {x.shape}", matrix @ x, expected)


def _uneven(trial: Trial, size: int, dtype: DTypeLike) -> tuple[Any, Any, Any, Any]:
    """A square matrix and its triplets. Most rows are short or empty; one spans several tiles."""
    lengths = trial.rng.integers(3, size=size)
    lengths[[5, 6, -2]] = 40, 300, 17_001 if trial.device.cpu_kernels else 3701
    rows = np.repeat(np.arange(size), lengths)
    columns, data = trial.rng.integers(size, size=rows.size), trial.whole(rows.size, dtype)
    indptr = np.cumulative_sum(lengths, include_initial=True)
    return sparse.csr_array((data, columns, indptr), (size, size)), rows, columns, data
