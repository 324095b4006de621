"""Sorting, searching, counting and set routines."""

import numpy as np

from .. import Row


def sorted_copy(a, kth, axis=-1):
    return np.sort(a, axis)


def stable_order(a, kth, axis=-1):
    return np.argsort(a, axis, stable=True)


def sorted_values(a):
    return np.unique(a, equal_nan=False)


ROWS = [
    Row(
        "sort Array.sort",
        lambda f, x: f(x(3, 4), axis=0),
        lambda f, x: f(x.with_nan(2, 3, 4)),
        lambda f, x: f(x(2, 3, 4), 1),
    ),
    Row(
        "argsort Array.argsort",
        lambda f, x: f(x(3, 4), 0, stable=True),
        lambda f, x: f(x.with_nan(2, 3, 4), stable=True),
        lambda f, x: f(x(3, 4), None, stable=True),
    ),
    # NumPy leaves both sides in any order, of which the sorted one is gpuarr's.
    Row(
        "partition", lambda f, x: f(x(3, 4), 1, 0), lambda f, x: f(x(2, 3, 4), 1), model=sorted_copy
    ),
    Row(
        "argpartition",
        lambda f, x: f(x(3, 4), 1, 0),
        lambda f, x: f(x(2, 3, 4), 1),
        model=stable_order,
    ),
    Row(
        "lexsort",
        lambda f, x: f([x(3, 4), x(3, 4)], 0),
        lambda f, x: f(x.with_nan(20, 4)),
        lambda f, x: f(x(5)),
    ),
    Row(
        "argmax argmin Array.argmax Array.argmin",
        lambda f, x: f(x(3, 4), 0),
        lambda f, x: f(x.with_nan(2, 3, 4), 1),
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), 1, keepdims=True),
    ),
    Row(
        "nanargmax nanargmin",
        lambda f, x: f(x.with_nan(3, 4), 0),
        lambda f, x: f(x.with_nan(2, 3, 4), 1),
    ),
    Row("flatnonzero argwhere", lambda f, x: f(x(3, 4)), lambda f, x: f(x(5))),
    Row(
        "nonzero Array.nonzero",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(5)),
        unlike={"exact order": "NumPy's results are the columns of one matrix"},
    ),
    Row("count_nonzero", lambda f, x: f(x(3, 4), 0), lambda f, x: f(x(2, 3, 4), 1)),
    Row(
        "searchsorted Array.searchsorted",
        lambda f, x: f(x.of([0, 1, 1, 2]), x(3, 4)),
        lambda f, x: f(x.of([0, 1, np.nan]), x.with_nan(3, 4), "right"),
    ),
    Row(
        "unique",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x.with_nan(3, 4), True, True, True),
        lambda f, x: f(x(3, 4), True, True, True, axis=1),
        lambda f, x: f(x(2, 3, 4), axis=1),
    ),
    Row("unique_values", lambda f, x: f(x.with_nan(3, 4)), model=sorted_values),
    Row("unique_all unique_counts unique_inverse", lambda f, x: f(x(3, 4))),
    Row(
        "isin",
        lambda f, x: f(x(3, 4), x(5)),
        lambda f, x: f(x.with_nan(3, 4), x.with_nan(5), invert=True),
        lambda f, x: f(x(3, 4), 1),
    ),
    Row(
        "intersect1d union1d setdiff1d setxor1d",
        lambda f, x: f(x(3, 4), x(7)),
        lambda f, x: f(x.with_nan(3, 4), x.with_nan(7)),
        lambda f, x: f(x(3, 4), [1, 9]),
    ),
    Row(
        "intersect1d setdiff1d setxor1d",
        lambda f, x: f(x.of([3, 0, 1]), x.of([1, 5, 3]), True),
        dtypes=("float32",),
    ),
    Row(
        "intersect1d",
        lambda f, x: f(x(3, 4), x(7), return_indices=True),
        lambda f, x: f(x.of([3, 0, 1]), x.of([1, 5, 3]), True, True),
        dtypes=("float32",),
    ),
    Row("sort_complex", lambda f, x: f(x(3, 4))),
    Row("Array.argpartition", lambda f, x: f(x.of([2, 0, 1]), 1), dtypes=("float32",)),
    Row("Array.partition", lambda f, x: f(x.of([[2, 0, 1]]), 1), dtypes=("float32",)),
]
