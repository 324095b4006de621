"""Each distribution takes, refuses and broadcasts what NumPy's does. Few results are computed."""

import inspect
import itertools
import warnings

import numpy as np
import pytest
from checks import assert_same, available, new_programs

import gpuarr as ga
from gpuarr.random import Generator, RandomState, default_rng

GOOD_ARGUMENTS = {
    Generator.beta: (2, 3),
    Generator.binomial: (5, 0.5),
    Generator.chisquare: (2,),
    Generator.exponential: (2,),
    Generator.f: (2, 3),
    Generator.gamma: (2, 3),
    Generator.geometric: (0.5,),
    Generator.gumbel: (2, 3),
    Generator.hypergeometric: (4, 5, 3),
    Generator.laplace: (2, 3),
    Generator.logistic: (2, 3),
    Generator.lognormal: (2, 3),
    Generator.logseries: (0.5,),
    Generator.negative_binomial: (2, 0.5),
    Generator.noncentral_chisquare: (2, 3),
    Generator.noncentral_f: (2, 3, 4),
    Generator.normal: (2, 3),
    Generator.pareto: (2,),
    Generator.poisson: (2,),
    Generator.power: (2,),
    Generator.rayleigh: (2,),
    Generator.standard_cauchy: (),
    Generator.standard_exponential: (),
    Generator.standard_gamma: (2,),
    Generator.standard_normal: (),
    Generator.standard_t: (2,),
    Generator.triangular: (0, 1, 2),
    Generator.uniform: (0, 2),
    Generator.vonmises: (2, 3),
    Generator.wald: (2, 3),
    Generator.weibull: (2,),
    Generator.zipf: (2,),
}
ODD_VALUES = [
    -1,
    0,
    0.5,
    1,
    10,
    2 * 10**9,
    1e19,
    np.inf,
    np.nan,
    "a",
    [1, 2],
    [[1], [-1]],
    [],
]


def outcome(call):
    """The shape and dtype, or the kind of error."""
    try:
        result = call()
    except (ValueError, TypeError, OverflowError, np.linalg.LinAlgError, Warning) as error:
        return type(error)
    dtype = result.dtype if hasattr(result, "dtype") else np.dtype(type(result))
    return np.shape(result), available(dtype)


def differences(name, argument_lists, kinds=("default_rng", "RandomState"), **options):
    for kind, arguments in itertools.product(kinds, argument_lists):
        ours, theirs = (
            outcome(lambda: getattr(getattr(xp.random, kind)(0), name)(*arguments, **options))  # noqa: B023
            for xp in (ga, np)
        )
        if ours != theirs:
            yield kind, arguments, options, ours, theirs


@pytest.mark.parametrize("method", GOOD_ARGUMENTS, ids=lambda method: method.__name__)
def test_parameters_and_sizes(method):
    name, good = method.__name__, GOOD_ARGUMENTS[method]
    odd = [(*good[:n], each, *good[n + 1 :]) for n in range(len(good)) for each in ODD_VALUES]
    # Given such numbers, NumPy's older code for these may hang or give nonsense.
    is_unchecked = name in ("zipf", "vonmises", "negative_binomial")
    kinds = ["default_rng"] if is_unchecked else ["default_rng", "RandomState"]
    found = list(differences(name, odd, kinds, size=(2, 2)))
    arrays = tuple(np.full((3,) + (1,) * n, each) for n, each in enumerate(good))
    for size in None, (), 0, 3, (3, 3, 3), [2, 3, 3, 3], -1, 1.5:
        found += differences(name, [good, arrays], ["default_rng"], size=size)
    assert found == []


@pytest.mark.parametrize(
    ("method", "argument_lists"),
    [
        (Generator.dirichlet, [([1, 2],), ([1, -1],), ([0, 2],), ([[1, 2]],), ([],)]),
        (
            Generator.multinomial,
            [
                *[(3, [0.5, 0.5]), (3, [1]), (-1, [1]), (3, [0.7, 0.7, 0]), (3, [0.5, np.nan])],
                *[(3, [-0.1, 1]), (3, []), ([3, 4], [0.5, 0.5]), (3, [[0.5, 0.5]] * 3)],
            ],
        ),
        (
            Generator.multivariate_hypergeometric,
            [
                *[([3, 4], 2), ([3, 4], 8), ([3, -4], 2), ([3, 4], -1), ([3, 4], 1.5), ([], 0)],
                *[([0.5, 4], 2), ([[3, 4]], 2), ([10**9, 1], 2), ([2**62] * 2, 1), ([3], 2)],
            ],
        ),
        (
            Generator.multivariate_normal,
            [
                *[([0, 0], np.eye(2)), ([0], np.eye(2)), (0, [[1]]), ([0, 0], [1, 1])],
                *[([0, 0], [[1, 2], [2, 1]]), ([0, 0], np.ones((2, 2))), ([0j], [[1]])],
                ([0, 0], [[1, 0.5], [0, 1]]),
            ],
        ),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
@pytest.mark.slow
def test_parameters_of_vectors(method, argument_lists):
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        for size in None, 0, (3, 2):
            assert not [*differences(method.__name__, argument_lists, ["default_rng"], size=size)]


@pytest.mark.parametrize("ours", [Generator, RandomState])
def test_keywords_are_numpys(ours):
    theirs = getattr(np.random, ours.__name__)
    for name in (name for name in dir(ours) if name[0] != "_" and name != "bit_generator"):
        wanted, offered = (
            [each.name for each in parameters if each.kind != each.VAR_POSITIONAL]
            for parameters in (
                inspect.signature(getattr(owner, name)).parameters.values()
                for owner in (theirs, ours)
            )
        )
        assert offered[: len(wanted)] == wanted, name


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng, x: rng.gamma(x(-1)), "shape < 0"),
        (lambda rng, x: rng.poisson(x(np.nan)), "lam < 0 or lam is NaN"),
        (lambda rng, x: rng.binomial(3, x(1.5)), "p < 0, p > 1 or p is NaN"),
    ],
)
def test_parameters_on_the_device_are_checked_and_an_error_draws_nothing(call, message):
    rng = default_rng(0)
    with pytest.raises(ValueError, match=message):
        call(rng, lambda value: ga.asarray([0.5, value]))
    assert rng.bit_generator.state == default_rng(0).bit_generator.state


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "values"), [("gamma", (0.5, 3)), ("poisson", (3, 30)), ("standard_t", (1, 5))]
)
def test_values_do_not_depend_on_where_parameters_are_or_on_the_calls(name, values):
    rng, parameters = default_rng(1), np.repeat(np.float32(values), 700)
    parts = [np.asarray(getattr(rng, name)(value, size=700)) for value in values]
    assert_same(getattr(default_rng(1), name)(ga.asarray(parameters)), np.concatenate(parts))


def test_rejection_fuses_and_new_parameters_build_nothing(compiled):
    def mean(seed, lam):
        return int(default_rng(seed).poisson(lam, 1_000_000).sum()) / 1_000_000

    mean(0, 3)
    ga.synchronize()
    with ga.profile() as profile:
        assert mean(1, 40) == pytest.approx(40, abs=0.03)
    assert (profile.launches, new_programs(profile), profile.uploads) == (2, 0, 0)


@pytest.mark.slow
def test_retried_elements_reach_every_kind_of_kernel():
    """A CPU redoes rejected elements within a run."""

    def drawn():
        return default_rng(2).poisson(11, (3, 700))

    counts = np.asarray(drawn())
    assert_same(drawn().sum(axis=1), counts.sum(axis=1))
    assert_same(drawn().argmin(), counts.argmin())
    assert_same(drawn().cumsum(), counts.cumsum())
    total = ga.asarray(counts)
    total += drawn()
    assert_same(total, 2 * counts)
    waves = np.asarray(ga.sin(ga.asarray(counts) * 1e30))
    assert_same(ga.sin(drawn() * 1e30), waves)


def test_out_is_filled():
    out = ga.empty(5, np.float32)
    assert default_rng(0).standard_exponential(dtype=np.float32, out=out) is out
    assert_same(out, np.asarray(default_rng(0).exponential(size=5, dtype=np.float32)))
    with pytest.raises(ValueError, match="broadcast"):
        default_rng(0).standard_gamma(np.ones((2, 5)), dtype=np.float32, out=out)
