import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, available, resident

import gpuarr as ga

# Around the lanes, groups and passes of both kernels.
SHAPES = [
    (1, 1),
    (7, 3),
    (3, 7),
    (255, 2),
    (2, 257),
    (65, 33),
    (40, 1100),
    (40_000, 3),
    (3, 40_000),
]


@pytest.mark.parametrize("shape", SHAPES)
def test_sum_and_argmax_over_either_axis(each_kernel_family, shape, rng):
    data = rng.integers(-50, 50, shape).astype(np.float32)
    for axis in (0, 1, None):
        assert_like_numpy(lambda xp: xp.sum(xp.asarray(data), axis))  # noqa: B023
        assert_like_numpy(lambda xp: xp.argmax(xp.asarray(data), axis))  # noqa: B023


@pytest.mark.parametrize("axis", [0, 1, -1, (0, 2), (1, 2), (2, 0, 1), ()])
@pytest.mark.parametrize("keepdims", [False, True])
def test_any_axes_of_a_permuted_view(each_kernel_family, axis, keepdims, rng):
    data = rng.integers(-50, 50, (9, 70, 6)).astype(np.float32)
    assert_like_numpy(
        lambda xp: xp.asarray(data).transpose(2, 0, 1)[:, ::-1].sum(axis, keepdims=keepdims)
    )


def test_argmax_counts_in_c_order_whatever_the_memory_order():
    data = np.asfortranarray([[0, 5, 1], [5, 0, 5]], np.float32)
    assert_like_numpy(lambda xp: xp.asarray(data).argmax())
    assert_like_numpy(lambda xp: xp.asarray(data).argmax(1, keepdims=True))


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("sum", bool),
        ("sum", np.int8),
        ("sum", np.uint16),
        ("sum", np.float16),
        ("sum", np.complex64),
        ("prod", np.int32),
        ("prod", np.complex128),
        ("min", np.uint64),
        ("min", np.float16),
        ("min", bool),
        ("max", np.int8),
        ("max", np.complex64),
        ("argmin", np.uint8),
        ("argmin", np.complex64),
        ("argmax", bool),
        ("any", np.float32),
        ("all", np.complex64),
        ("mean", np.int16),
    ],
)
def test_dtypes(name, dtype):
    data = np.array([[3, 1, 2, 1], [1, 0, 4, 4], [0, 0, 0, 0], [127, 127, 2, 1]])
    data = (data * (1 - 1j) if np.dtype(dtype).kind == "c" else data).astype(dtype)
    assert_like_numpy(lambda xp: getattr(xp.asarray(data), name)(axis=1))


@pytest.mark.parametrize("name", ["max", "min", "argmax", "argmin"])
def test_nan_and_infinity(each_kernel_family, name):
    rows = [[2, 9, np.nan, -4, np.nan], [-np.inf] * 5, [np.inf] * 5, [1, 7, 7, -1, -1]]
    data = np.tile(np.array(rows, np.float32), 500)
    assert_like_numpy(lambda xp: getattr(xp, name)(xp.asarray(data), axis=1))


def test_empty_arrays():
    for name in ("sum", "prod", "any", "all"):
        assert_like_numpy(lambda xp: getattr(xp.zeros((0, 3), "f"), name)(axis=0))  # noqa: B023
        assert_like_numpy(lambda xp: getattr(xp.zeros(0, "f"), name)())  # noqa: B023
    assert_like_numpy(lambda xp: xp.zeros((0, 3)).max(axis=1))
    assert_like_numpy(lambda xp: xp.zeros((0, 3)).argmin(axis=1))
    for name in ("min", "max", "argmin", "argmax"):
        with pytest.raises(ValueError, match=r"zero-size|empty"):
            getattr(ga.zeros((0, 3)), name)(axis=0)
    with pytest.warns(RuntimeWarning, match="Mean of empty"):
        assert np.isnan(float(ga.zeros(0, "f").mean()))


def test_float16_accumulates_in_float32():
    assert_same(ga.ones(70_000, np.float16).mean(), np.float16(1))


@pytest.mark.parametrize("dtype", [np.float32, np.int16, np.complex64])
def test_variance_survives_a_large_mean(dtype, rng):
    data = (10_000 + 5 * rng.standard_normal((300, 40))).astype(dtype)
    data = data * (1 + 1j) if data.dtype.kind == "c" else data
    exact = data.astype(np.result_type(data, np.float64))
    x = ga.asarray(data)
    assert x.var().dtype == available(data.var().dtype)
    np.testing.assert_allclose(x.var(axis=0), exact.var(axis=0), rtol=1e-5)
    np.testing.assert_allclose(ga.std(x, axis=0, correction=1), exact.std(0, ddof=1), rtol=1e-5)


def test_a_hundred_million_float32_values_stay_accurate(rng):
    data = rng.random(10**8, np.float32)
    x = ga.asarray(data)
    assert float(x.sum()) == pytest.approx(data.sum(dtype=float), rel=3e-7)
    columns = data.reshape(-1, 4).sum(0, dtype=float)
    np.testing.assert_allclose(x.reshape(-1, 4).sum(0), columns, rtol=3e-7)
    # Equal terms are the worst case: their rounding errors all have one sign.
    assert float(ga.full(10**8, 0.1, np.float32).mean()) == pytest.approx(0.1, rel=2e-6)


def test_the_same_bits_on_every_run(rng):
    x = resident(rng.standard_normal(3_000_001, np.float32))
    assert len({float(x.sum()) for _ in range(20)}) == 1


@pytest.mark.usefixtures("compiled")
def test_the_operand_is_fused_and_nothing_is_downloaded():
    x = resident(np.arange(100, dtype=np.float32))
    with ga.profile() as p:
        total = np.sum(x * x)
    assert (p.launches, p.downloads) == (1, 0)
    assert_same(total, np.float32(328350))


def test_dtype_and_out():
    x, out = ga.asarray(np.full((2, 3), 100, np.int8)), ga.zeros(2, int)
    assert_same(x.sum(dtype=np.int8), np.int8(600 - 512))
    assert ga.sum(x, axis=1, out=out) is out
    assert_same(out, np.array([300, 300]))
    with pytest.raises(ValueError, match="shape"):
        ga.sum(x, axis=0, out=out)


def test_bad_axes():
    x = ga.zeros((2, 3))
    for call in (x.sum, x.argmax, x.var):
        with pytest.raises(np.exceptions.AxisError):
            call(axis=2)
        with pytest.raises(TypeError):
            call(axis=1.0)
    with pytest.raises(ValueError, match="repeated"):
        x.sum(axis=(0, -2))
