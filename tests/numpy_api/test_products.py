"""A product of floats overflows, or vanishes, where NumPy's running product does."""

import numpy as np
import pytest
from checks import assert_same, new_programs, resident

import gpuarr as ga

BIG, SMALL = 2.0**100, 2.0**-100
FACTORS = {
    "zero first": np.arange(1000),
    "zero last": np.arange(1000)[::-1],
    "cancelling": [2, 0.5] * 100_000,
    "signs": [-2, 0.5] * 5001,
    "a part overflows": [SMALL] + [1] * 5000 + [BIG, BIG] + [1] * 100,
    "a part vanishes": [BIG] + [1] * 5000 + [SMALL, SMALL] + [1] * 100,
    "overflows and returns": [1] * 5000 + [-BIG, BIG, SMALL, SMALL],
    "vanishes and returns": [1] * 5000 + [SMALL, SMALL, BIG, BIG],
    "vanishes, then soars": [1] * 5000 + [SMALL] * 3 + [BIG] * 9,
    "soars, then vanishes": [1] * 5000 + [BIG] * 3 + [SMALL] * 9,
    "just in range": [1] * 5000 + [2.0**127, 1.5, 2.0**-126, 2.0**-127 * 2],
    "infinity": [2, 0.5] * 200 + [np.inf] + [SMALL] * 200,
    "zero and infinity": [0] + [1] * 300 + [np.inf],
    "zero among large": [BIG] + [1] * 300 + [0] + [BIG] * 300,
    "nan": [0] * 300 + [np.nan],
}


def numpys(function, *arguments, **options):
    with np.errstate(all="ignore"):
        return function(*arguments, **options)


@pytest.mark.parametrize("name", FACTORS)
def test_parts_do_not_overflow_by_themselves(name):
    data = np.array(FACTORS[name], np.float32)
    for function in (np.prod, np.nanprod, np.multiply.reduce):
        assert_same(function(ga.asarray(data)), numpys(function, data))
    columns = np.stack([data, data[::-1]], axis=1)
    assert_same(ga.prod(columns, axis=0), numpys(np.prod, columns, axis=0))


@pytest.mark.parametrize("dtype", ["float64", "complex64", "float16"])
def test_other_dtypes(dtype):
    for factors in (np.arange(1000), [2, 0.5] * 100_000, [-2, 0.5] * 5001):
        data = np.array(factors, dtype) * (1j if dtype == "complex64" else 1)
        assert_same(ga.prod(data), numpys(np.prod, data))


def test_initial_is_the_first_factor():
    data = np.full(300, 1.5, np.float32)
    assert_same(ga.prod(data, initial=0), np.float32(0))
    np.testing.assert_allclose(ga.prod(data, initial=SMALL), np.prod(data, initial=SMALL), 1e-5)


@pytest.mark.parametrize("axis", [None, 0, 1, 2, (0, 2), ()])
def test_accuracy(rng, axis):
    data = np.exp(rng.normal(0, 0.01, (67, 3, 131))).astype(np.float32)
    exact = np.prod(data[1:], axis, np.float64)
    np.testing.assert_allclose(ga.asarray(data)[1:].prod(axis), exact, rtol=3e-5)


def test_nothing_waits_for_the_host():
    x = resident(np.arange(100_000, dtype=np.float32))
    x[:9].prod()
    with ga.profile() as profile:
        x.prod()
    assert (profile.launches, profile.downloads, new_programs(profile)) == (3, 0, 0)


def test_determinants_whose_pivots_overflow_in_parts():
    pivots = np.array([BIG] * 3 + [SMALL] * 3, np.float32)
    assert_same(ga.linalg.det(np.diag(pivots)), np.float32(1))
