"""Each distribution against SciPy's, in the middle, in the tails and at extreme parameters.

All cases of a distribution are rows of one array, so that they share a kernel.
"""

import hashlib

import numpy as np
import pytest
from checks import assert_same, available
from scipy import special, stats

import gpuarr as ga
from gpuarr.random import default_rng

COUNT = 100_000
UNLIKELY = 1e-7
"""The p-value at which a comparison fails. There are some 20,000 of them, with fixed seeds."""


def assert_follows(sample, cdf):
    """Count what lies up to some of the sample's own values, from its least to its greatest.

    A real value stands for all within a few roundings of it.
    """
    ordered, count = np.sort(np.asarray(sample)), len(sample)
    assert not np.isnan(ordered[-1])
    tail = np.geomspace(1, count / 20, 10).astype(int) - 1
    middle = np.linspace(0, count, 16, dtype=int)[1:-1]
    edges = np.unique(ordered[[*tail, *middle, *(count - 1 - tail)]])
    with np.errstate(all="ignore"):
        if edges.dtype.kind == "i":
            below, above = edges - 1.0, edges + 0.0
        else:
            limits = np.finfo(edges.dtype)
            finite = np.clip(edges, limits.min, limits.max).astype(float)
            slack = 4 * float(limits.eps) * abs(finite) + 64 * float(limits.tiny)
            below = np.where(edges == -np.inf, -np.inf, finite - slack)
            above = np.where(edges == np.inf, np.inf, finite + slack)
        below, above = np.clip([cdf(below), cdf(above)], 0, 1)
    too_few = stats.binom.cdf(np.searchsorted(ordered, edges), count, below)
    too_many = stats.binom.sf(np.searchsorted(ordered, edges, "right") - 1, count, above)
    is_likely = np.minimum(too_few, too_many) > UNLIKELY
    assert is_likely.all(), (edges[~is_likely], too_few[~is_likely], too_many[~is_likely])


def nearly_normal(mean, variance):
    """For counts so large that SciPy's sums are slow or wrong, and the skew is below 1e-4."""
    return stats.norm(mean - 0.5, variance**0.5).cdf


def poisson(lam):
    return nearly_normal(lam, lam) if lam > 1e8 else stats.poisson(lam).cdf


def binomial(n, p):
    if n * p * (1 - p) > 1e8:
        return nearly_normal(n * p, n * p * (1 - p))
    return poisson(n * p) if n > 1e12 else stats.binom(n, p).cdf


def hypergeometric(good, bad, sample):
    model = stats.hypergeom(good + bad, good, sample)
    if good + bad < 1e7:
        return model.cdf
    share = good / (good + bad)
    variance = sample * share * (1 - share) * (1 - sample / (good + bad))
    return nearly_normal(sample * share, variance) if variance > 1e6 else binomial(sample, share)


def logseries(p):
    ends = np.cumsum([0, *stats.logser(p).pmf(np.arange(1, 300_000))])
    return lambda k: ends[k.astype(int)]


def zipf(a):
    """Cut off where int64 ends, as in NumPy."""
    total = special.zeta(a) - special.zeta(a, 2.0**63)
    return lambda k: (special.zeta(a) - special.zeta(a, k + 1)) / total


def triangular(left, mode, right):
    return stats.triang((mode - left) / (right - left), left, right - left).cdf


def vonmises(mu, kappa):
    cdf = stats.vonmises(max(kappa, 1e-300), mu).cdf
    return lambda x: cdf(x) - cdf(-np.pi)


def frozen(family):
    return lambda *parameters: family(*parameters).cdf


PLACES = [(0, 1), (-3, 1e-3), (1e20, 1e25)]
SHAPES = [0.01, 0.5, 1, 3, 1000]
REALS = {
    "exponential": (lambda scale: stats.expon(0, scale).cdf, [1, 1e-25, 1e30]),
    "gamma": (
        lambda shape, scale: stats.gamma(shape, 0, scale).cdf,
        [(1e-30, 1), (1e-3, 1), (0.3, 2), (0.999, 1), (1, 1), (2.5, 1e-9), (50, 1), (1e9, 1)],
    ),
    "beta": (
        frozen(stats.beta),
        [
            (1e-30, 3e-30),
            (1e-3, 2e-3),
            (0.5, 0.5),
            (0.1, 7),
            (1, 1),
            (2, 5),
            (1e6, 0.2),
            (1e7, 1e7),
        ],
    ),
    "chisquare": (frozen(stats.chi2), [0.01, 1, 2, 7, 1e6]),
    "f": (frozen(stats.f), [(0.05, 0.1), (1, 1), (5, 2), (3, 1e6), (1e5, 1e5)]),
    "gumbel": (frozen(stats.gumbel_r), PLACES),
    "laplace": (frozen(stats.laplace), PLACES),
    "logistic": (frozen(stats.logistic), PLACES),
    "lognormal": (
        lambda mean, sigma: lambda x: stats.norm(mean, sigma).cdf(np.log(x.clip(0))),
        [(0, 1), (2, 0.01), (-5, 200)],
    ),
    "noncentral_chisquare": (
        frozen(stats.ncx2),
        [(0.05, 0.1), (0.5, 3), (1, 1), (3, 0), (4, 20), (0.1, 1e6)],
    ),
    "noncentral_f": (frozen(stats.ncf), [(0.5, 0.4, 1), (3, 20, 3), (1, 5, 400), (4, 4, 1e-9)]),
    "pareto": (frozen(stats.lomax), [*SHAPES, 1e20]),
    "power": (frozen(stats.powerlaw), SHAPES),
    "rayleigh": (lambda scale: stats.rayleigh(0, scale).cdf, [1, 1e-25, 1e30]),
    "standard_cauchy": (frozen(stats.cauchy), [()]),
    "standard_t": (frozen(stats.t), [0.1, 1, 2, 4.5, 1e12, np.inf]),
    "triangular": (triangular, [(0, 0, 1), (0, 1, 1), (-3, 0, 8), (0, 1e29, 1e30)]),
    "vonmises": (
        vonmises,
        [(0, 0), (0, 1e-9), (1, 0.39), (0, 0.41), (3, 4), (-20, 1), (0, 1e4), (0, 1e20)],
    ),
    "wald": (
        lambda mean, scale: stats.invgauss(mean / scale, 0, scale).cdf,
        [(1, 1), (3, 0.2), (1e9, 1), (1, 1e6)],
    ),
    "weibull": (frozen(stats.weibull_min), SHAPES),
}
COUNTS = {
    "poisson": (poisson, [0, 1e-4, 0.5, 4, 9.999, 10, 12.7, 100, 1e4, 1e10]),
    "binomial": (
        binomial,
        [
            *[(0, 0.5), (1, 0.3), (7, 0), (7, 1), (19, 0.5), (20, 0.5), (45, 0.75), (1000, 0.0099)],
            *[(1000, 0.011), (10**6, 0.9), (10**18, 3e-18), (10**18, 1e-16), (2**34, 0.25)],
        ],
    ),
    "geometric": (frozen(stats.geom), [1, 0.999, 0.5, 0.01, 1e-15]),
    "hypergeometric": (
        hypergeometric,
        [
            *[(1, 1, 1), (5, 0, 3), (0, 5, 3), (4, 6, 10), (3, 9, 4), (90, 10, 70), (1, 9999, 2)],
            *[(500, 700, 300), (9 * 10**8, 10**8, 20), (5 * 10**8, 4 * 10**8, 6 * 10**8)],
        ],
    ),
    "logseries": (logseries, [1e-12, 1e-3, 0.5, 0.95, 0.9999]),
    "negative_binomial": (
        frozen(stats.nbinom),
        [(1e-3, 0.5), (0.5, 0.01), (1, 1), (5, 0.4), (1e6, 0.999), (3, 1e-12)],
    ),
    "zipf": (zipf, [1.0001, 1.1, 2, 4, 15, 1000]),
}
DIGESTS = {
    "exponential": "66b50eaf",
    "gamma": "ce9e1b2b",
    "beta": "49e389de",
    "chisquare": "bf8ce9fb",
    "f": "fa409dbd",
    "gumbel": "62e7750d",
    "laplace": "a5cf9b8e",
    "logistic": "6cd294c8",
    "lognormal": "60a08252",
    "noncentral_chisquare": "1a980303",
    "noncentral_f": "1d08dacf",
    "pareto": "2a04113a",
    "power": "ec214303",
    "rayleigh": "4034bcde",
    "standard_cauchy": "2be97a74",
    "standard_t": "caca3ba6",
    "triangular": "5173deab",
    "vonmises": "92de9a76",
    "wald": "b8852931",
    "weibull": "f2fec3bc",
    "poisson": "880c2b04",
    "binomial": "2f01b3ba",
    "geometric": "8c464885",
    "hypergeometric": "2cc5ee94",
    "logseries": "850d0ed1",
    "negative_binomial": "23d93108",
    "zipf": "02921c3b",
}
"""Of those samples, with float64. They are the same on every device, and must never change."""
USUAL = {"exponential", "gamma", "poisson", "binomial"}


def names(table):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in USUAL)) for name in table]


def check(name, model, cases, count=COUNT, **options):
    cases = [case if isinstance(case, tuple) else (case,) for case in cases]
    columns = [np.array(column)[:, None] for column in zip(*cases, strict=True)]
    drawn = np.asarray(getattr(default_rng(15), name)(*columns, (len(cases), count), **options))
    assert drawn.dtype == options.get("dtype", np.int64)
    for case, sample in zip(cases, drawn, strict=True):
        print(name, case)  # Shown if it fails.
        assert_follows(sample, model(*case))
    return hashlib.sha256(drawn.tobytes()).hexdigest()[:8]


@pytest.mark.parametrize("dtype", ["float32", pytest.param("float64", marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", names(REALS))
def test_reals(name, dtype):
    digest = check(name, *REALS[name], dtype=np.dtype(dtype))
    assert dtype == "float32" or digest == DIGESTS[name]


@pytest.mark.parametrize("name", names(COUNTS))
def test_counts(name):
    digest = check(name, *COUNTS[name])
    assert not ga.current_device().has_float64 or digest == DIGESTS[name]


@pytest.mark.slow
@pytest.mark.parametrize("name", COUNTS)
def test_counts_without_float64(name, masked):
    with masked(has_float64=False):
        check(name, *COUNTS[name])


@pytest.mark.float64
def test_the_largest_counts():
    check("poisson", poisson, [1e15, 9.2e18])
    check("binomial", binomial, [(2**63 - 1, 0.5), (10**17, 0.999)])


def test_a_wrong_distribution_is_noticed():
    rng = np.random.default_rng(0)
    with_outlier = np.append(rng.poisson(3, COUNT), 30)
    for sample, cdf in [
        (rng.poisson(3.05, COUNT), poisson(3)),
        (with_outlier, poisson(3)),
        (rng.gamma(2.03, 1, COUNT), stats.gamma(2).cdf),
        (rng.normal(0, 1, COUNT).clip(-3.3, 3.3), stats.norm.cdf),
    ]:
        with pytest.raises(AssertionError):
            assert_follows(sample, cdf)


@pytest.mark.slow
def test_limits_of_the_parameters():
    rng, column = default_rng(0), lambda *values: np.array(values)[:, None]
    dtype = available(float)
    limits = column(0, np.inf, np.nan).astype(dtype)
    assert_same(rng.gamma(limits, column(1, 1, 1), (3, 4)), limits.repeat(4, 1))
    assert_same(rng.exponential(limits, (3, 4)), limits.repeat(4, 1))
    assert_same(rng.weibull(limits, (3, 4)), column(0, 1, np.nan).astype(dtype).repeat(4, 1))
    assert_same(rng.geometric(column(1e-300, 1), (2, 4)), column(2**63 - 1, 1).repeat(4, 1))
    assert_same(rng.zipf(column(np.inf, 1e9), (2, 4)), np.ones((2, 4), int))
    assert_same(rng.logseries(column(0, 0), (2, 4)), np.ones((2, 4), int))


@pytest.mark.slow
@pytest.mark.parametrize("alpha", [[2, 5, 1.5], [1e-3, 0, 2e-3, 0.3], [1e-30, 3e-30]])
def test_dirichlet(alpha):
    shares = np.asarray(default_rng(1).dirichlet(alpha, COUNT))
    np.testing.assert_allclose(shares.sum(1), 1, rtol=4 * np.finfo(shares.dtype).eps)
    for each, column in zip(alpha, shares.T, strict=True):
        if each:
            assert_follows(column, stats.beta(each, sum(alpha) - each).cdf)
        else:
            assert not column.any()


@pytest.mark.slow
def test_multinomial():
    trials, p = np.array([[12], [10**6]]), np.array([0.2, 0, 1e-5, 0.5, 0.29999])
    counts = np.asarray(default_rng(2).multinomial(trials, p, (2, COUNT)))
    assert (counts.sum(-1) == trials).all()
    for (n,), rows in zip(trials, counts, strict=True):
        for chosen in [0], [1], [2], [3], [4], [0, 3], [0, 4], [2, 3]:
            assert_follows(rows[:, chosen].sum(1), binomial(n, p[chosen].sum()))
    certain = default_rng(2).multinomial([3, 4], ga.asarray([[1.0, 0, 0], [0, 0, 0]]))
    assert_same(certain, np.array([[3, 0, 0], [0, 0, 4]]))


@pytest.mark.slow
def test_multivariate_hypergeometric():
    colors = np.array([16, 0, 800, 4, 30])
    counts = np.asarray(default_rng(3).multivariate_hypergeometric(colors, 500, COUNT))
    assert (counts.sum(-1) == 500).all()
    for chosen in [0], [1], [2], [3], [4], [0, 4], [0, 2]:
        good = colors[chosen].sum()
        assert_follows(counts[:, chosen].sum(1), hypergeometric(good, 850 - good, 500))


@pytest.mark.slow
@pytest.mark.parametrize("method", ["svd", "cholesky"])
def test_multivariate_normal(method):
    mean, cov = np.array([1.0, -2, 0]), np.array([[4, 1.8, 0], [1.8, 1, -0.1], [0, -0.1, 9]])
    vectors = np.asarray(default_rng(4).multivariate_normal(mean, cov, COUNT, method=method))
    for way in np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, -2, 0], [1, 1, 1], [0, 9, 1]]):
        assert_follows(vectors @ way, stats.norm(mean @ way, np.sqrt(way @ cov @ way)).cdf)
    resident = default_rng(4).multivariate_normal(mean, ga.asarray(cov), COUNT, method=method)
    np.testing.assert_allclose(resident, vectors, atol=1000 * np.finfo(vectors.dtype).eps)
