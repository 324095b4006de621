"""Masked, weighted and NaN-aware statistics, differences and comparisons, against NumPy."""

import warnings

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, by_precision, fitted, resident

import gpuarr as ga

DATA = np.random.default_rng(1).uniform(-4, 9, (4, 7))
MASK = np.array([True, False, True, True, False, True, True])
HOLES = np.where(DATA < 0, np.nan, DATA)
HOLES[2] = np.nan
WEIGHTS = np.arange(1.0, 8.0)
SPECIAL = np.array([np.nan, np.inf, -np.inf, 0.0, 1.0, 1 + 1e-6, 1.1, 1e-9])


def assert_close_to_numpy(program, data=DATA):
    data = fitted(data)
    rtol, atol = by_precision((1e-11, 1e-13), (1e-5, 1e-6))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        expected = program(np, data.copy())
    actual = program(ga, ga.asarray(data))
    if not isinstance(expected, tuple):
        actual, expected = (actual,), (expected,)
    for ours, theirs in zip(actual, expected, strict=True):
        assert type(ours) is ga.Array
        np.testing.assert_allclose(ours, fitted(theirs), rtol, atol, strict=True)


PROGRAMS = {
    "sum": lambda xp, x: (xp.sum(x, 1, initial=3, where=MASK), x[:0].sum(0, initial=2)),
    "prod": lambda xp, x: x.prod(1, where=MASK, initial=0.5),
    "max": lambda xp, x: (x.max(1, initial=7.5, where=MASK), x[:0].max(initial=-1)),
    "min": lambda xp, x: x.min(1, initial=np.inf, where=False),
    "any and all": lambda xp, x: ((x > 8).any(1, where=MASK), (x > -2).all(1, where=MASK)),
    "mean": lambda xp, x: x.mean(1, keepdims=True, where=MASK),
    "var": lambda xp, x: (x.var(1, ddof=1, where=MASK), x.std(1, mean=x[:, :1])),
    "ptp": lambda xp, x: xp.ptp(x, 1),
    "reduce": lambda xp, x: (xp.add.reduce(x), xp.logaddexp.reduce(x, 1), xp.hypot.reduce(x, 1)),
    "reduce bits": lambda xp, x: (
        xp.bitwise_and.reduce(abs(x).astype(xp.uint8) | 128, 1),
        xp.logical_xor.reduce(x > 0, 1),
    ),
    "reduce in order": lambda xp, x: (
        xp.subtract.reduce(x, keepdims=True),
        xp.subtract.reduce(x[0, :4], keepdims=True),
        xp.subtract.reduce(x[:, :2], 1, initial=1, where=MASK[:2]),
    ),
    "outer": lambda xp, x: xp.subtract.outer(x, x[0]),
    "average": lambda xp, x: (
        *xp.average(x, 1, WEIGHTS, returned=True),
        *xp.average(x, 1, returned=True),
        xp.average(x, (1, 0), x.T * x.T),
    ),
    "cov": lambda xp, x: (xp.cov(x), xp.cov(x[0]), xp.cov(x[0], x[1], bias=True)),
    "cov of columns": lambda xp, x: (xp.cov(x, rowvar=False), xp.cov(x[:, 0], x[:, 1:], False)),
    "weighted cov": lambda xp, x: xp.cov(x, fweights=WEIGHTS.astype(int), aweights=WEIGHTS / 3),
    "corrcoef": lambda xp, x: (xp.corrcoef(x), xp.corrcoef(x[0])),
    "diff": lambda xp, x: (
        xp.diff(x, 2),
        xp.diff(x, 1, 0, 0, x[:2]),
        xp.diff(x > 0),
        xp.diff(x, 9),
    ),
    "gradient": lambda xp, x: (*xp.gradient(x), xp.gradient(x, 0.5, axis=1, edge_order=2)),
    "uneven gradient": lambda xp, x: (
        *xp.gradient(x, 2, WEIGHTS**2),
        xp.gradient(x, WEIGHTS**2, axis=-1, edge_order=2),
    ),
    "products": lambda xp, x: (xp.inner(x, x), xp.vdot(x, x), xp.kron(x, x[0])),
    "angle": lambda xp, x: (xp.angle(x), xp.angle(x + 1j, deg=True)),
    "logspace": lambda xp, x: xp.logspace(-1, 3, 7, base=2),
    "select": lambda xp, x: xp.select([x < 0, x < 3], [x.astype(xp.float32), 7], -1),
    "unravel_index": lambda xp, x: xp.unravel_index(x.argmax(1), (2, 1, 4), "F"),
    "ravel_multi_index": lambda xp, x: (
        xp.ravel_multi_index((x.argmax(1), 0, [1]), (len(x[0]), 1, 3), order="F"),
        xp.ravel_multi_index(xp.asarray([[-1, 7], [-2, 9]]), (3, 4), ("wrap", "clip")),
    ),
    "trapezoid": lambda xp, x: (xp.trapezoid(x, WEIGHTS**2), xp.trapezoid(x, dx=0.5, axis=0)),
    "trapezoid with a spacing for each row or column": lambda xp, x: (
        xp.trapezoid(x[:3, :2], dx=np.array([1.0, 2.0]), axis=0),
        xp.trapezoid(x[:3, :2], dx=np.array([[1.0], [2.0]]), axis=0),
        xp.trapezoid(x.T, WEIGHTS**2, axis=0),
    ),
    "gradient over NaN at even coordinates": lambda xp, x: xp.gradient(
        xp.where(x == x[1, 2], np.nan, x), np.arange(x.shape[1]), axis=1
    ),
    "isclose with a list of tolerances": lambda xp, x: xp.isclose(x[0, :2], 2, rtol=[0, 99]),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_like_numpy(name):
    assert_close_to_numpy(PROGRAMS[name])


@pytest.mark.parametrize(
    "name",
    ["nansum", "nanprod", "nanmin", "nanmax", "nanmean", "nanstd", "nancumsum", "nancumprod"],
)
def test_nan_reductions(name):
    assert_close_to_numpy(lambda xp, x: getattr(xp, name)(x, 1), HOLES)


def test_nanvar_without_degrees_of_freedom_is_nan():
    data = np.array([[1, 2, np.nan], [1, 2, 4]])
    assert_close_to_numpy(lambda xp, x: xp.nanvar(x, 1, ddof=2), data)


def test_nan_positions():
    assert_close_to_numpy(lambda xp, x: (xp.nanargmin(x, 1), xp.nanargmax(x, 1)), HOLES[:2])
    with pytest.raises(ValueError, match="All-NaN"):
        ga.nanargmax(HOLES, 1)


@pytest.mark.usefixtures("compiled")
def test_nansum_is_one_pass():
    x = resident(HOLES)
    with ga.profile() as profile:
        ga.evaluate(ga.nansum(x, 1))
    assert (profile.launches, profile.downloads) == (1, 0)


def test_a_masked_float32_mean_stays_float32():
    assert_like_numpy(lambda xp: xp.nanmean(xp.asarray([1, np.nan, 2], xp.float32)))


@pytest.mark.parametrize(
    ("error", "program"),
    [
        (ValueError, lambda xp, x: x.max(where=MASK)),
        (ValueError, lambda xp, x: x.sum(where=MASK[:3])),
        (TypeError, lambda xp, x: x.sum(where=WEIGHTS)),
        (ValueError, lambda xp, x: xp.sqrt.reduce(x)),
        (ValueError, lambda xp, x: xp.subtract.reduce(x, None)),
        (TypeError, lambda xp, x: xp.bitwise_or.reduce(x)),
        (TypeError, lambda xp, x: xp.average(x, weights=WEIGHTS)),
        (ZeroDivisionError, lambda xp, x: xp.average(x, 1, 0 * WEIGHTS)),
        (ValueError, lambda xp, x: xp.cov(x, aweights=-WEIGHTS)),
        (ValueError, lambda xp, x: xp.gradient(x[:1])),
        (ValueError, lambda xp, x: xp.gradient(x, WEIGHTS, axis=0)),
        (ValueError, lambda xp, x: xp.diff(x, -1)),
        (ValueError, lambda xp, x: xp.unravel_index(x.argmax(), (1, 1))),
        (ValueError, lambda xp, x: xp.ravel_multi_index(([2], [0]), (2, 2))),
        (ValueError, lambda xp, x: xp.ravel_multi_index(([0], [0]), (2, 0), "wrap")),
        (ValueError, lambda xp, x: xp.ravel_multi_index(([0],), (2, 2))),
        (TypeError, lambda xp, x: xp.ravel_multi_index((x / 2,), (99,))),
    ],
)
@pytest.mark.parametrize("xp", [np, ga])
def test_errors(xp, error, program):
    with pytest.raises(error):
        program(xp, xp.array(DATA))


@pytest.mark.parametrize("equal_nan", [False, True])
def test_isclose(equal_nan):
    x = ga.asarray(SPECIAL)
    expected = np.isclose(SPECIAL[:, None], SPECIAL, equal_nan=equal_nan)
    assert_same(ga.isclose(x[:, None], x, equal_nan=equal_nan), expected)
    for column, number in enumerate(SPECIAL.tolist()):
        assert_same(ga.isclose(x, number, equal_nan=equal_nan), expected[:, column])


def test_isclose_of_unsigned_integers_does_not_wrap():
    small, large = np.array([[1, 1], [2, 9]], np.uint8)
    assert_like_numpy(lambda xp: xp.isclose(xp.asarray(small), large, atol=1))


def test_whole_arrays_compare_to_python_bools():
    x = ga.asarray(SPECIAL)
    assert ga.array_equal(x, SPECIAL) is False
    assert ga.array_equal(x, SPECIAL, equal_nan=True) is True
    assert ga.array_equal(x[1:], x[None, 1:]) is False
    assert ga.array_equiv(x[1:], x[None, 1:]) is True
    assert ga.array_equiv(x[1:], x) is False
    assert ga.allclose(x[4:6], 1) is True
    assert ga.allclose(x[4:7], 1) is False


def test_infinities_and_their_replacement():
    assert_like_numpy(lambda xp: (xp.isposinf(SPECIAL), xp.isneginf(SPECIAL)))
    real, pairs = fitted(SPECIAL), SPECIAL.view(complex)
    assert_like_numpy(lambda xp: xp.nan_to_num(real))
    assert_like_numpy(lambda xp: xp.nan_to_num(fitted(pairs), nan=2, neginf=-3))
    x = ga.asarray(SPECIAL)
    assert ga.nan_to_num(x, copy=False) is x
    assert_same(x, np.nan_to_num(real))
