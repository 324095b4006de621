"""Medians and quantiles against NumPy, exactly."""

import warnings

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, available, fitted

import gpuarr as ga
from gpuarr._numpy.statistics.quantile_methods import METHODS

CLEAN = np.random.default_rng(0).normal(size=(4, 11, 6))
HOLES = np.where(CLEAN > 1, np.nan, CLEAN)
HOLES[1, :, 2] = np.nan


def check(name, data, *arguments, **options):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN")
        expected = getattr(np, name)(data, *arguments, **options)
    actual = getattr(ga, name)(ga.asarray(data), *arguments, **options)
    if actual.device.has_float64 or actual.dtype != np.float32:
        assert_same(actual, expected)
    else:  # NumPy interpolated in float64. The data is below 4, so this is two of its ULP.
        np.testing.assert_allclose(actual, fitted(expected), rtol=0, atol=5e-7, strict=True)


@pytest.mark.parametrize("axis", [None, 1, -1, (0, 2)])
def test_median(axis):
    for name in ("median", "nanmedian"):
        check(name, CLEAN, axis)
        check(name, HOLES, axis, keepdims=True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["quantile", "nanquantile"])
def test_methods(name, method):
    q = [0, 0.0625, 0.25, 0.375, 0.5, 0.78125, 1]
    if name == "quantile" or ga.current_device().has_float64:  # Else the ranks are float32.
        q += [0.1, 0.35, 0.77]
    check(name, HOLES, q, 1, method=method)


def test_weights():
    weights = np.random.default_rng(1).integers(0, 3, CLEAN.shape)
    weights[:, 0] = 0
    options = {"q": [0, 0.25, 0.5, 0.77, 1], "method": "inverted_cdf"}
    check("quantile", HOLES, axis=1, weights=weights, **options)
    check("percentile", CLEAN, axis=1, weights=weights[0, :, 0], **options)
    check("nanquantile", HOLES, weights=weights, **options)


def test_shapes_of_q_and_percentiles():
    check("quantile", CLEAN, [[0.1, 0.2], [0.3, 0.9]], 1, keepdims=True)
    check("percentile", CLEAN, 30)
    check("nanpercentile", HOLES, [5, 95], 1)
    q = fitted([0.2, 0.6])
    check("quantile", CLEAN, q)
    assert_same(ga.quantile(CLEAN, ga.asarray(q)), ga.quantile(CLEAN, q))


def test_dtypes():
    whole, single = np.int32([5, 1, 4, 2]), np.float32([5, 1, 4.1, 2])
    check("median", whole)
    check("quantile", whole, 1)
    check("quantile", whole, 0.3, method="lower")
    assert ga.quantile(single, 0.3).dtype == np.float32
    assert ga.quantile(single, [0.3]).dtype == available(np.float64)
    check("median", np.float16([60000, 60032]))
    assert_like_numpy(lambda xp: xp.median(xp.asarray([1.0, np.inf, np.inf])))


def test_integers_do_not_overflow_between_ranks():
    assert float(ga.quantile(np.int32([-(2**31), 2**31 - 256]), 0.5)) == -128


def test_without_float64(masked):
    with masked(has_float64=False):
        x = ga.asarray([4, np.nan, 1, 2, 3, 5])
        assert_same(ga.nanquantile(x, [0.375, 1]), np.float32([2.5, 5]))


def test_out_and_scalar_results():
    out = ga.empty((4, 6))
    assert ga.median(CLEAN, 1, out) is out
    assert_same(out, np.median(fitted(CLEAN), 1))
    first = second = ga.median(CLEAN)
    second += 1
    assert_same(first, np.median(fitted(CLEAN)))


def test_empty_input():
    with pytest.warns(RuntimeWarning, match="empty"):
        assert_same(ga.median(np.zeros((2, 0)), 1), [np.nan, np.nan])
    assert_same(ga.quantile(np.zeros((0, 3)), [0.5], 1), np.zeros((1, 0)))
    with pytest.raises(IndexError, match="empty"):
        ga.quantile([], 0.5)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ga.quantile([1.0], 50), ValueError, r"range \[0, 1\]"),
        (lambda: ga.percentile([1.0], np.nan), ValueError, r"range \[0, 100\]"),
        (lambda: ga.quantile([1.0], 0.5, method="cubic"), ValueError, "Use linear"),
        (lambda: ga.quantile([1.0], 0.5, weights=[1]), ValueError, "Only method"),
        (lambda: ga.quantile([1.0], 0.5, method="inverted_cdf", weights=[0]), ValueError, "zero"),
        (lambda: ga.quantile([1.0], 0.5, method="inverted_cdf", weights=[-1]), ValueError, "neg"),
        (lambda: ga.quantile([1j], 0.5), TypeError, "real numbers"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
