"""searchsorted, digitize, interp, bincount and histogram, against NumPy."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, by_precision, fitted

import gpuarr as ga

NAN, INF = np.nan, np.inf


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted_puts_nan_last(side):
    reals = np.array([-INF, -1, -0.0, 0, 2, 2, 2, INF, NAN, NAN], np.float32)
    parts = np.float32([0, 1, NAN])
    complexes = np.array([complex(a, b) for a in parts for b in parts], np.complex64)
    for values in (reals, complexes):
        for length in (0, 1, 2, 7, len(values)):
            ordered = np.sort(values)[:length]
            assert_same(ga.searchsorted(ordered, values, side), ordered.searchsorted(values, side))


def test_searchsorted_with_a_sorter_views_and_scalars(rng):
    data, values = rng.integers(0, 500, 999), rng.integers(-5, 505, (30, 40))

    def program(xp):
        ordered, small = xp.asarray(np.sort(data)), xp.asarray(np.uint8([1, 200]))
        return (
            xp.searchsorted(xp.asarray(data), values, sorter=data.argsort()),
            ordered[5:].searchsorted(values),
            ordered[::3].searchsorted(values),
            ordered.searchsorted(250),
            small.searchsorted(300),
        )

    assert_like_numpy(program)


@pytest.mark.parametrize("right", [False, True])
@pytest.mark.parametrize("bins", [[0, 2, 2, 5], [5, 2, 0], [], [3]], ids=str)
def test_digitize(bins, right):
    values, edges = np.float32([-1, 0, 1, 2, 5, 6, NAN]), np.float32(bins)
    assert_same(ga.digitize(values, edges, right), np.digitize(values, edges, right))


@pytest.mark.parametrize(
    ("xp", "fp", "options"),
    [
        ([0, 1, 1, 2.5, 4], [3, 1, 7, -2, 9], {}),
        ([0, 1, 2.5, 4], [3, INF, INF, 9], {"left": -5, "right": 8}),
        ([1], [3], {"left": 0}),
        ([3, -1.5, 1], [3, 1, 7], {"period": 4}),
        ([0, 4], [1j, 2], {}),
    ],
)
def test_interp(xp, fp, options):
    x = fitted([-1, 0, 0.3, 1, 1.7, 2.5, 3.9, 4, 5, NAN])
    expected, rtol = fitted(np.interp(x, xp, fp, **options)), by_precision(1e-15, 5e-7)
    np.testing.assert_allclose(ga.interp(x, xp, fp, **options), expected, rtol, strict=True)


@pytest.mark.parametrize("bins", [1, 100, 4096, 5000])
def test_bincount(each_kernel_family, rng, bins):
    indices = rng.integers(0, bins, 40_000)
    assert_same(ga.bincount(indices, minlength=bins), np.bincount(indices, minlength=bins))


def test_bincount_with_weights(rng):
    indices, weights = rng.integers(0, 100, 40_000), rng.integers(-9, 9, 40_000) / 4
    assert_same(ga.bincount(indices, weights), np.bincount(indices, weights))


def test_bincount_of_nothing():
    assert_same(ga.bincount([], minlength=2), np.zeros(2, np.int64))


@pytest.mark.parametrize(
    ("bins", "limits"), [(256, (0, 1)), (37, (-0.3, 0.77)), (1, (2, 2)), (300, (1000, 1000.1))]
)
def test_histogram_agrees_at_every_edge(rng, bins, limits):
    edges = np.histogram_bin_edges(np.float32([]), bins, limits)
    near = [
        edges,
        np.nextafter(edges, INF),
        np.nextafter(edges, -INF),
        np.float32([NAN, INF, -INF]),
    ]
    data = np.concatenate([*near, rng.uniform(edges[0], edges[-1], 9000).astype(np.float32)])
    assert_like_numpy(lambda xp: xp.histogram(xp.asarray(data), bins, limits))
    assert_like_numpy(lambda xp: xp.histogram(xp.asarray(data), edges))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bins": [0, 3, 4, 40], "density": True},
        {"range": (5, 20), "weights": np.arange(60).reshape(6, 10)},
        {"bins": 3, "weights": np.ones((6, 10), np.float32), "density": True},
    ],
    ids=lambda options: "-".join(options),
)
def test_histogram_options(rng, options):
    data = rng.integers(-5, 50, (6, 10))
    (values, edges), expected = ga.histogram(data, **options), np.histogram(data, **options)
    assert_same(edges, expected[1])
    rtol = by_precision(0, 5e-7) if "density" in options else 0
    np.testing.assert_allclose(values, fitted(expected[0]), rtol, strict=True)


def test_histogram_of_nothing():
    assert_like_numpy(lambda xp: xp.histogram(xp.zeros(0, np.float32)))


def test_a_histogram_over_a_given_range_downloads_nothing(rng):
    x = ga.asarray(rng.random(1000, np.float32))
    with ga.profile() as p:
        ga.evaluate(*ga.histogram(x, 256, (0, 1)))
    assert (p.launches, p.downloads) == (2, 0)


def test_without_float64(masked):
    with masked(has_float64=False):
        x = ga.asarray([0, 1, 1, 3])
        assert_same(ga.histogram(x, 2, density=True)[0], np.float32([0.5, 1 / 6]))
        assert_same(ga.interp(x, [0, 4], [0, 2]), np.float32([0, 0.5, 0.5, 1.5]))
        ga.add.at(x, [0, 0], 1.5)
        assert_same(x, [2, 1, 1, 3])


def test_signed_and_unsigned_integers_stay_exact_without_float64(masked):
    unsigned, signed = np.uint64([0, 2**40, 2**40 + 1, 2**63]), np.int64([-1, 2**40 + 1, 2**40 + 2])
    with masked(has_float64=False):
        assert_same(ga.searchsorted(unsigned, signed), [0, 2, 3])
        assert_same(ga.searchsorted(signed, unsigned, "right"), [1, 1, 2, 3])
        counts = ga.array(unsigned)
        ga.add.at(counts, [1, 1, 2], [1, 2, -3])
        assert_same(counts, np.uint64([0, 2**40 + 3, 2**40 - 2, 2**63]))


@pytest.mark.parametrize(
    "call",
    [
        lambda xp, x: xp.searchsorted(x[None], 1),
        lambda xp, x: xp.searchsorted(x, 1, side="middle"),
        lambda xp, x: xp.searchsorted(x, 1, sorter=[0, 1]),
        lambda xp, x: xp.searchsorted(x, 1, sorter=[0, 3, 1]),
        lambda xp, x: xp.digitize(x, x),
        lambda xp, x: xp.digitize(x * 1j, [0]),
        lambda xp, x: xp.interp(x, x, x[1:]),
        lambda xp, x: xp.interp(x, [], []),
        lambda xp, x: xp.interp(x, x, x, period=0),
        lambda xp, x: xp.bincount(-x),
        lambda xp, x: xp.bincount(x / 2),
        lambda xp, x: xp.bincount(x[None]),
        lambda xp, x: xp.bincount(x, x[1:]),
        lambda xp, x: xp.bincount(x, minlength=-1),
        lambda xp, x: xp.histogram(x, 0),
        lambda xp, x: xp.histogram(x, 2.5),
        lambda xp, x: xp.histogram(x, x),
        lambda xp, x: xp.histogram(x, range=(1, 0)),
        lambda xp, x: xp.histogram(x * NAN),
        lambda xp, x: xp.histogram(x, weights=[1]),
    ],
)
def test_errors_are_numpy_s(call):
    data = np.array([1, 3, 2])
    with pytest.raises((ValueError, TypeError)) as expected:
        call(np, data)
    with pytest.raises(expected.type):
        call(ga, ga.asarray(data))
