"""The polynomial classes, and what the table cannot show of the functions."""

import pickle

import numpy as np
import pytest
from checks import assert_like_numpy, by_precision, resident

import gpuarr as ga

TOLERANCE = by_precision(1e-11, 2e-4)

USES = {
    "call": lambda xp, p, q: p(xp.asarray([0.5, 2.0])),
    "compose": lambda xp, p, q: p(q),
    "arithmetic": lambda xp, p, q: (2 - p) * q + q**2 - p / 4 + 1,
    "device scalar": lambda xp, p, q: p * xp.asarray([2.0, 1.0])[0],
    "division": lambda xp, p, q: (p / q)[1],
    "calculus": lambda xp, p, q: p.integ(2, [1, 2]).deriv(),
    "functions": lambda xp, p, q: xp.polyadd(xp.polyder(p), [1, 1]),
    "roots": lambda xp, p, q: xp.sort(xp.poly1d([1.0, 2.0], r=True).r),
    "items": lambda xp, p, q: [float(p[0]), float(p[2]), float(p[7]), len(p), p.order],
    "cancelling": lambda xp, p, q: p - p,
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_poly1d(use):
    ours, theirs = (use(xp, xp.poly1d([0, 1.0, -3, 4]), xp.poly1d([2.0, 1])) for xp in (ga, np))
    assert isinstance(ours, ga.poly1d) == isinstance(theirs, np.poly1d)
    assert np.shape(np.asarray(ours)) == np.shape(np.asarray(theirs))
    np.testing.assert_allclose(np.asarray(ours), np.asarray(theirs), TOLERANCE)


def test_poly1d_prints_compares_and_changes():
    ours, theirs = (xp.poly1d([1, 2, 3], variable="t") for xp in (ga, np))
    ours[4] = theirs[4] = 5
    assert (str(ours), repr(ours)) == (str(theirs), repr(theirs))
    assert ours == pickle.loads(pickle.dumps(ours)) != ga.poly1d([5, 0, 1, 2, 4])
    with pytest.raises(ValueError, match="non-negative"):
        ours**-1
    with pytest.raises(ValueError, match="1d only"):
        ga.poly1d([[1, 2]])


@pytest.mark.parametrize("place", [np.asarray, resident])
def test_evaluation_is_one_kernel(place, compiled):
    x, c = resident(np.linspace(0, 1, 99, dtype="f4")), place(np.arange(11, dtype="f4"))
    for evaluate in (lambda: ga.polyval(c, x), lambda: ga.polynomial.chebyshev.chebval(x, c)):
        with ga.profile() as profile:
            ga.evaluate(evaluate())
        assert (profile.launches, profile.uploads, profile.downloads) == (1, 0, 0)


@pytest.mark.slow
def test_a_fit_of_many_points_keeps_its_terms_and_its_data_on_the_device():
    x = ga.linspace(0, 1, 100_000)
    y = ga.polyval([3, -2, 0, 1, 0.5], x)
    with ga.profile() as profile:
        coefficients = ga.polyfit(x, y, 4)
    assert profile.bytes_downloaded < x.nbytes / 10
    np.testing.assert_allclose(coefficients, [3, -2, 0, 1, 0.5], atol=by_precision(1e-9, 1e-2))


@pytest.mark.slow
def test_a_long_division():
    dividend = np.arange(1200, dtype=np.float32) % 7
    assert_like_numpy(lambda xp: xp.polydiv(xp.asarray(dividend), np.float32([1, 0, -1])))


def test_a_poor_fit_warns():
    with pytest.warns(ga.exceptions.RankWarning):
        ga.polyfit([1.0, 1.0, 1.0], [1.0, 2.0, 3.0], 2)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (([1, 2], [1, 2], -1), ValueError),
        (([[1, 2]], [1], 1), TypeError),
        (([], [], 1), TypeError),
        (([1, 2], [1, 2, 3], 1), TypeError),
    ],
)
def test_bad_fits(arguments, error):
    for xp in (np, ga):
        for fit in (xp.polyfit, xp.polynomial.legendre.legfit):
            with pytest.raises(error):
                fit(*arguments)


@pytest.mark.parametrize("name", ["Polynomial", "Chebyshev", "HermiteE"])
def test_a_series_fits_and_evaluates_on_the_device(name):
    x = np.linspace(2, 5, 12, dtype=np.float32)
    theirs = getattr(np.polynomial, name).fit(x, np.sin(x), 2)
    ours = getattr(ga.polynomial, name).fit(ga.asarray(x), ga.sin(x), 2)
    ours, theirs = (each.deriv() * 2 + each for each in (pickle.loads(pickle.dumps(ours)), theirs))
    values = ours(ga.asarray(x))
    assert type(values) is ga.Array
    np.testing.assert_allclose(values, theirs(x), atol=1e-4)
    np.testing.assert_allclose(ours.linspace(5), theirs.linspace(5), atol=1e-4)
    np.testing.assert_allclose(ours.convert().coef, theirs.convert().coef, atol=1e-4)
    assert ours(3.0) == pytest.approx(theirs(3.0), abs=1e-4)
