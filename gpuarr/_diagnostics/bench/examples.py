"""Known answers that random data would miss, checked beside the timed cases."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

import gpuarr as ga

from .catalogue import DTYPES, Case
from .measure import difference, download
from .report import Example

_A = [[1, 2, 3], [2, 3, 4], [4, 5, 6]]
_B = [[1, 2, 3, 2], [2, -2, 4, 0], [1, 5, 6, -1]]
_PRODUCT = [[8, 13, 29, -1], [12, 18, 42, 0], [20, 28, 68, 2]]


def check_examples(case: Case) -> Iterator[Example]:
    """The examples for the case's workload and dtype."""
    name = case.workload.name
    if case.workload.takes_root:
        yield Example(name, case.dtype, "0, 1, ... 100", _agrees(case, range(101)))
    elif name == "trig" and case.dtype != "float16":
        yield Example(name, case.dtype, "2, 4, ... 2e7", _agrees(case, range(2, 20_000_001, 2)))
    elif name == "matmul":
        for dtype in DTYPES:
            if dtype != "float64" or ga.current_device().has_float64:
                yield Example(name, dtype, "3x3 @ 3x4, also over NaN", _multiplies(dtype))


def _agrees(case: Case, numbers: range) -> bool:
    values = np.arange(numbers.start, numbers.stop, numbers.step).astype(case.dtype)
    tolerance, unit = case.tolerance(ga.current_device()._capabilities)
    ours = download(case.run(ga, [ga.asarray(values)]))
    return difference(ours, case.run(np, [values]), unit) <= tolerance


def _multiplies(dtype: str) -> bool:
    a, b = ga.asarray(_A, dtype), ga.asarray(_B, dtype)
    never_read = ga.asarray(np.full((3, 4), np.nan, dtype))
    products = a @ b, ga.gemm(a, b, never_read, beta=0)
    return all(np.array_equal(np.asarray(each), _PRODUCT) for each in products)
