"""NaN among sorted values, edges and keys."""

import itertools

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same

import gpuarr as ga

VALUES = np.float32([-1, 0, 0.5, 1, 2, 3, np.inf, np.nan])
RISING = [np.float32(each) for each in ([0, 1, np.nan], [0, np.nan, np.nan], [np.nan] * 3)]


@pytest.mark.parametrize("right", [False, True])
def test_digitize(right):
    assert_like_numpy(lambda xp: xp.digitize(VALUES, RISING[0], right))
    for length in (1, 2, 3):
        for edges in map(np.float32, itertools.product([0, 1, 2, np.nan], repeat=length)):
            try:
                expected = np.digitize(VALUES, edges, right)
            except ValueError:
                with pytest.raises(ValueError, match="monotonically"):
                    ga.digitize(VALUES, edges, right)
                continue
            # A binary search of values that are not sorted has no one answer.
            is_falling = np.array_equal(edges[::-1], np.sort(edges), equal_nan=True)
            if is_falling or not np.isnan(edges).any():
                assert_same(ga.digitize(VALUES, edges, right), expected)


@pytest.mark.parametrize("edges", RISING, ids=str)
def test_edges_that_end_in_nan(edges):
    assert_like_numpy(lambda xp: xp.histogram(VALUES, edges))
    assert_like_numpy(lambda xp: xp.searchsorted(edges, VALUES, "right"))
    assert_like_numpy(lambda xp: xp.isin(VALUES, edges))


def test_unique_rows_with_nan():
    rows = np.float32([[1, np.nan], [np.nan, 0], [1, np.nan], [1, 0], [np.nan, -1], [1, 0]])
    assert_like_numpy(lambda xp: xp.unique(rows, return_counts=True, axis=0))
