"""Scans. Integers and small whole numbers are exact in any order, so they are compared exactly."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same

import gpuarr as ga


@pytest.mark.parametrize(
    ("shape", "axis"),
    [
        *(((length,), 0) for length in (1, 17, 2048, 2049, 16_384, 16_385, 70_001)),
        ((3, 20_000), 1),
        ((9000, 3), 0),
        ((9000, 3), 1),
        ((2, 700, 600), 1),
        ((70, 600), 1),
        ((70, 510), 1),
        ((5000, 1), 1),
        ((0, 4), 0),
        ((0, 4), 1),
    ],
    ids=str,
)
def test_every_way_of_cutting_a_scan(each_kernel_family, rng, shape, axis):
    data = rng.integers(-(2**62), 2**62, shape)
    x = ga.asarray(data)
    assert_same(x.cumsum(axis), data.cumsum(axis))
    assert_like_numpy(
        lambda xp: xp.cumulative_sum(xp.asarray(data), axis=axis, include_initial=True)
    )


def test_the_totals_of_parts_are_cut_into_parts(masked, rng):
    data = rng.integers(0, 99, (20_000, 2))
    with masked(cpu_kernels=False):
        assert_same(ga.cumsum(data, 0), data.cumsum(0))


@pytest.mark.usefixtures("compiled")
def test_a_scan_takes_in_its_operand(each_kernel_family, rng):
    data = rng.integers(0, 9, (40, 31)).astype(np.float32)
    x = ga.asarray(data)
    with ga.profile() as p:
        result = (x.T[::-1, 1:] * 2).cumsum(1)
    assert p.launches == 1
    assert_same(result, (data.T[::-1, 1:] * 2).cumsum(1))


@pytest.mark.parametrize("dtype", ["?", "u2", "f2", "c8"])
def test_dtypes(dtype):
    data = np.array([1, 2, 0, 3, 1]).astype(dtype)
    assert_like_numpy(lambda xp: xp.cumsum(xp.asarray(data)))


def test_options():
    def program(xp):
        x, out = xp.asarray(np.array([[100, 2], [100, 3]])), xp.zeros(4, np.float32)
        return (
            xp.cumsum(x, 0, np.int8),
            xp.cumsum(x, out=out),
            xp.cumulative_prod(x, axis=-1, include_initial=True),
            xp.cumulative_sum(x[0, 0]),
            np.multiply.accumulate(x),
            xp.logical_and.accumulate(x - 2, 1),
        )

    assert_like_numpy(program)


def test_running_extremes_pass_nan_on(rng):
    data = rng.standard_normal(40_000, np.float32) * np.arange(40_000, dtype=np.float32)
    data[33_333] = np.nan
    assert_like_numpy(lambda xp: xp.maximum.accumulate(xp.asarray(data)))


def test_float_sums_do_not_drift_and_keep_a_negative_zero(rng):
    data = rng.random(300_000, np.float32)
    data[0] = -0.0
    result = np.asarray(ga.cumsum(data))
    np.testing.assert_allclose(result, data.cumsum(dtype=np.float64), rtol=1e-5)
    assert np.signbit(result[0])


@pytest.mark.parametrize("start", [0, 2.0**-120])
def test_a_product_of_a_part_that_overflows_leaves_no_trace(start):
    data = np.ones(20_000, np.float32)
    data[0], data[17_000:17_004] = start, 2.0**60
    assert_same(ga.cumprod(data), data.cumprod())


def test_errors():
    x = ga.ones((2, 2))
    with pytest.raises(ValueError, match="axis= is required"):
        ga.cumulative_sum(x)
    with pytest.raises(np.exceptions.AxisError):
        x.cumsum(2)
    with pytest.raises(TypeError, match="scalar"):
        ga.add.accumulate(x[0, 0])
