"""Histograms in several dimensions, and the rules for the number of bins."""

import numpy as np
import pytest
from checks import assert_same, by_precision, fitted

import gpuarr as ga


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule", ["auto", "fd", "doane", "scott", "rice", "sturges", "sqrt", "stone"]
)
def test_rules(rng, rule):
    data = rng.gamma(2, size=1500).astype(np.float32)
    for values, limits in [(data, None), (data, (1, 4)), (data * 0, None), (data[:0], None)]:
        counts, edges = ga.histogram(values, rule, limits)
        assert_same(edges, np.histogram_bin_edges(values, rule, limits))
        assert_same(counts, np.histogram(values, rule, limits)[0])


@pytest.mark.slow
def test_a_rule_gives_integers_no_bin_narrower_than_one(rng):
    data = rng.integers(-3, 4, 5000, np.int8)
    assert_same(ga.histogram_bin_edges(data, "auto"), np.histogram_bin_edges(data, "auto"))


@pytest.mark.slow
@pytest.mark.usefixtures("each_kernel_family")
def test_points_on_edges_and_outside(rng):
    x, y = fitted(rng.integers(-2, 130, (2, 20_000)) / 128)
    x[::97] = np.nan
    options = {"bins": (128, 64), "range": [(0, 1), (0, 0.5)]}
    for pair in zip(ga.histogram2d(x, y, **options), np.histogram2d(x, y, **options), strict=True):
        assert_same(*pair)


@pytest.mark.slow
def test_weighted_density_in_three_dimensions(rng):
    points, weights = fitted(rng.normal(size=(3000, 3))), fitted(rng.random(3000))
    options = {"bins": (3, [-1, 0, 2], 4), "density": True, "weights": weights}
    actual = ga.histogramdd(ga.asarray(points), **options)[0]
    expected = np.histogramdd(points, **options)[0]
    np.testing.assert_allclose(actual, expected, by_precision(1e-12, 1e-4))


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (ValueError, lambda xp, x: xp.histogram(x, "best")),
        (TypeError, lambda xp, x: xp.histogram(x, "auto", weights=x)),
        (ValueError, lambda xp, x: xp.histogram2d(x, x[1:])),
        (ValueError, lambda xp, x: xp.histogram2d(x, x, 0)),
        (TypeError, lambda xp, x: xp.histogram2d(x, x, 2.5)),
        (ValueError, lambda xp, x: xp.histogram2d(x, x, range=[(1, 0), (0, 1)])),
        (ValueError, lambda xp, x: xp.histogramdd([x, x], (2, 2, 2))),
        (ValueError, lambda xp, x: xp.histogramdd([x, x], weights=x[1:])),
    ],
)
def test_bad_input(error, call):
    for xp in (np, ga):
        with pytest.raises(error):
            call(xp, xp.asarray(np.float32([1, 2, 3])))
