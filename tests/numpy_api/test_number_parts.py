"""The exact ufuncs that take numbers apart: `frexp`, `ldexp`, `modf`, `spacing`, `gcd`, `lcm`."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same

import gpuarr as ga


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


def assert_same_bits(actual, expected, counts):
    """At the elements that count. All NaN are alike."""
    actual = np.asarray(actual)[counts]
    np.testing.assert_array_equal(actual, expected[counts], strict=True)
    is_number = ~np.isnan(actual)
    assert (np.signbit(actual) == np.signbit(expected[counts]))[is_number].all()


@pytest.mark.parametrize("dtype", ["float32", *slow("float16", "float64")])
def test_floats(rng, dtype):
    limits, size = np.finfo(dtype), np.dtype(dtype).itemsize
    edges = [0, 1, 0.5, 2.5, np.inf, np.nan, limits.max, limits.tiny, limits.smallest_subnormal]
    edges = np.array(edges, dtype)
    x = np.concatenate([edges, -edges, rng.integers(0, 256**size, 20_000, f"u{size}").view(dtype)])
    powers = rng.integers(-2 * limits.maxexp - 60, 2 * limits.maxexp + 60, x.size)
    powers[::50], powers[1::50] = 1 << 40, -1 << 40

    def results(xp):
        values = xp.asarray(x)
        return *xp.frexp(values), *xp.modf(values), xp.spacing(values), xp.ldexp(values, powers)

    with np.errstate(all="ignore"):
        for actual, expected in zip(results(ga), results(np), strict=True):
            counts = np.isfinite(x) | (expected.dtype.kind == "f")  # C leaves the exponent open.
            if not ga.current_device()._capabilities.has_denormals:
                for each in (x, expected):
                    counts &= ~((abs(each) < limits.tiny) & (each != 0))
            assert_same_bits(actual, expected, counts)


@pytest.mark.parametrize("dtype", ["int32", *slow("int8", "uint16", "int64", "uint64")])
def test_integers(rng, dtype):
    limits = np.iinfo(dtype)
    edges = np.array([0, 1, 6, 12, limits.max, limits.min, limits.min + 2], dtype)
    x = np.concatenate([edges, rng.integers(limits.min, limits.max, 60, dtype)])
    for name in ("gcd", "lcm"):
        assert_same(getattr(ga, name)(x[:, None], x), getattr(np, name)(x[:, None], x))
    assert_same(ga.bitwise_count(x), np.bitwise_count(x))


@pytest.mark.slow
def test_reductions_by_gcd_and_lcm():
    assert_like_numpy(lambda xp: xp.gcd.reduce(xp.arange(12, 60_000, 18)))
    assert_like_numpy(lambda xp: xp.lcm.reduce(xp.arange(1, 21)))


@pytest.mark.float64
def test_float_power_works_in_float64():
    np.testing.assert_allclose(ga.float_power(np.int8([10, 2]), [50, -1]), [1e50, 0.5], 1e-14)


def test_attributes():
    for name in ("add", "divmod", "frexp"):
        ours, numpys = getattr(ga, name), getattr(np, name)
        for attribute in ("nin", "nout", "nargs", "identity", "signature", "__name__"):
            assert getattr(ours, attribute) == getattr(numpys, attribute)
    assert set(ga.cbrt.types) == {"e->e", "f->f", "d->d"}
    assert ga.cbrt.ntypes == len(ga.cbrt.types)
