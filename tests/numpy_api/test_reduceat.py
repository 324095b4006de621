"""`ufunc.reduceat`, and `accumulate` where the order matters."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, resident

import gpuarr as ga

STARTS = {
    "short": np.arange(0, 40_000, 3),
    "long": [5, 20_000],
    "one long among many": np.arange(10_000),
    "falling and repeated": [7, 3, 3, 39_999, 0, 600],
    "none": np.zeros(0, int),
}


@pytest.mark.usefixtures("each_kernel_family")
@pytest.mark.parametrize("starts", STARTS.values(), ids=STARTS)
def test_segments_of_any_length_along_any_axis(rng, starts):
    data = rng.integers(-3, 4, (40_001, 3)).astype(np.float32)
    for values, axis in [(data[:, 0].copy(), 0), (data, 0), (data.T.copy(), 1)]:
        expected = np.add.reduceat(values, starts, axis)
        assert_same(np.add.reduceat(ga.asarray(values), starts, axis), expected)


@pytest.mark.slow
@pytest.mark.usefixtures("each_kernel_family")
@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("add", "int8"),
        ("add", "complex64"),
        ("maximum", "float16"),
        ("logical_or", "int32"),
        ("subtract", "int32"),
        ("gcd", "int32"),
    ],
)
def test_other_functions_and_dtypes(rng, name, dtype):
    data = rng.integers(-90, 90, 20_000).astype(dtype)
    assert_like_numpy(lambda xp: getattr(xp, name).reduceat(xp.asarray(data), [9, 2, 3, 50]))


def test_a_zero_keeps_its_sign():
    assert np.signbit(np.asarray(ga.add.reduceat(np.float32([-0.0, -0.0, -0.0]), [0, 1]))).all()


@pytest.mark.slow
def test_a_product_overflows_only_where_the_running_product_does():
    assert_same(ga.multiply.reduceat(ga.arange(100, dtype="f"), [0]), np.float32([0]))


@pytest.mark.slow
def test_only_the_first_integer_of_a_power_may_be_negative():
    assert_same(ga.power.reduceat(np.int32([2, 3, -2, 2]), [0, 2]), np.int32([8, 4]))
    with pytest.raises(ValueError, match="negative integer powers"):
        ga.power.reduceat(np.int32([2, 3, -2, 2]), [0, 1])


@pytest.mark.parametrize("place", [np.asarray, resident])
@pytest.mark.parametrize("starts", [[0, 5], [-1, 2], [1, 9, 2]])
def test_a_start_out_of_range(place, starts):
    with pytest.raises(IndexError, match=r"out-of-bounds in add.reduceat \[0, 5\)"):
        ga.add.reduceat(ga.ones(5, np.float32), place(np.array(starts)))


def test_a_few_starts_from_the_host_take_one_launch_and_no_wait():
    x = resident(np.ones(1000, np.float32))
    with ga.profile() as profile:
        ga.add.reduceat(x, [0, 10, 500])
    assert (profile.launches, profile.downloads) == (1, 0)


@pytest.mark.usefixtures("each_kernel_family")
def test_accumulate_goes_in_order(rng):
    data = rng.integers(-9, 9, (3, 5000), np.int32)
    assert_like_numpy(lambda xp: xp.subtract.accumulate(xp.asarray(data), 1))
    assert_like_numpy(lambda xp: xp.subtract.accumulate(xp.asarray(data[:, :9]), 1))
    assert_like_numpy(lambda xp: xp.subtract.accumulate(xp.asarray(data.T.copy()), 0))
