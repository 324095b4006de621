"""`convolve` and `correlate`, by the direct kernels and by FFT."""

import numpy as np
import pytest
from checks import assert_same, resident

import gpuarr as ga
from gpuarr._numpy.math import convolution

MODES = ("full", "same", "valid")


def whole(rng, length, dtype):
    """Small whole numbers, whose sums are exact in any order."""
    real, imaginary = rng.integers(-3, 4, (2, length))
    if dtype == "bool":
        return rng.random(length) < 0.05
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


@pytest.fixture
def by_fft(monkeypatch):
    monkeypatch.setattr(convolution, "is_faster_by_fft", lambda signal, *sizes: True)


def check_lengths(rng, dtype, lengths):
    for n, m in lengths:
        a, v = whole(rng, n + 1, dtype), whole(rng, m, dtype)
        ours = ga.asarray(a)[1:], ga.asarray(v)
        for name in ("convolve", "correlate"):
            for mode in MODES:
                assert_same(getattr(ga, name)(*ours, mode), getattr(np, name)(a[1:], v, mode))


@pytest.mark.usefixtures("each_kernel_family")
def test_every_mode_with_either_vector_longer(rng):
    check_lengths(rng, "float32", [(1, 1), (7, 4), (4, 7), (5, 7), (5000, 5), (2500, 700)])


@pytest.mark.slow
@pytest.mark.usefixtures("each_kernel_family")
@pytest.mark.parametrize("dtype", ["bool", "int64", "float16", "float64", "complex64"])
def test_other_dtypes(rng, dtype):
    check_lengths(rng, dtype, [(2500, 20), (300, 500), (300, 290)])


@pytest.mark.usefixtures("each_kernel_family")
def test_special_values_reach_only_the_results_that_they_are_terms_of():
    a, v = np.ones(3000, np.float32), np.ones(20, np.float32)
    a[1500], v[-1] = np.nan, np.inf
    assert_same(ga.convolve(a, v), np.convolve(a, v))


@pytest.mark.usefixtures("by_fft")
@pytest.mark.parametrize("dtype", ["float32", pytest.param("complex64", marks=pytest.mark.slow)])
def test_by_fft(rng, dtype):
    for n, m in [(1000, 10), (90, 100)]:
        a, v = whole(rng, n, dtype), whole(rng, m, dtype)
        for mode in MODES:
            actual, expected = ga.correlate(a, v, mode), np.correlate(a, v, mode)
            np.testing.assert_allclose(np.asarray(actual), expected, atol=1e-4, strict=True)


@pytest.mark.usefixtures("by_fft")
def test_a_nan_does_not_spread_through_the_fft(rng):
    a, v = whole(rng, 1000, "float32"), whole(rng, 10, "float32")
    a[500] = np.nan
    assert_same(ga.convolve(a, v), np.convolve(a, v))


def test_only_long_work_on_floats_goes_by_fft():
    floats, integers, n = ga.empty(1, np.float32), ga.empty(1, np.int32), 1 << 26
    assert convolution.is_faster_by_fft(floats, n * 10_001, n)
    assert not convolution.is_faster_by_fft(integers, n * 10_001, n)
    assert not convolution.is_faster_by_fft(floats, n * 101, n)
    assert not convolution.is_faster_by_fft(floats, 1000 * 1000, 1000)


def test_the_taps_are_data():
    x, *filters = (resident(np.ones(length, np.float32)) for length in (5000, 3, 5, 101))
    ga.convolve(x, filters[0])
    with ga.profile() as profile:
        for taps in filters[1:]:
            ga.convolve(x, taps)
    assert (profile.launches, profile.builds) == (2, 0)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (([], [1]), ValueError, "a cannot be empty"),
        (([1], [[1]]), ValueError, "v must be a vector"),
        (([1], [1], "middle"), ValueError, "mode must be"),
        (([1], [1], None), TypeError, "mode must be"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        ga.convolve(*arguments)
