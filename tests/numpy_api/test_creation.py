import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, available

import gpuarr as ga

CUBE = np.arange(24, dtype=np.float32).reshape(2, 3, 4)


@pytest.mark.parametrize("repeats", [1, 20_000], ids=["small", "large"])
@pytest.mark.parametrize(
    "arrange",
    [
        np.asfortranarray,
        lambda a: a.transpose(1, 2, 0),
        lambda a: a[::-1, :, ::-2],
        lambda a: a.astype(">f4"),
        lambda a: np.broadcast_to(a[:1], a.shape),
        lambda a: np.frombuffer(b"x" + a.tobytes(), a.dtype, offset=1),
        lambda a: a[:, :0],
        lambda a: a[1, 1, 1, ...],
    ],
    ids=["fortran", "permuted", "strided", "swapped", "broadcast", "unaligned", "empty", "0-d"],
)
def test_any_host_layout(arrange, repeats):
    data = arrange(np.tile(CUBE, repeats))
    assert_same(ga.asarray(data) + 1, data + 1)


@pytest.mark.parametrize("code", "?bhilBHILefdFD")
def test_every_dtype_keeps_its_values(code):
    data = np.arange(5).astype(code)
    assert_same(ga.asarray(data), data)


@pytest.mark.parametrize("value", [3, 2.5, 1j, True, [], [[1, 2.0]], (1, 2), range(3), np.int8(1)])
def test_python_values(value):
    assert_like_numpy(lambda xp: xp.asarray(value))


@pytest.mark.parametrize(
    ("value", "error"),
    [
        (["a"], TypeError),
        ([None], TypeError),
        (np.zeros(2, "M8[s]"), TypeError),
        (np.ma.masked_array([1, 2], [0, 1]), TypeError),
        ([[1], [1, 2]], ValueError),
    ],
)
def test_unsupported_input(value, error):
    with pytest.raises(error):
        ga.asarray(value)


def test_asarray_of_an_array_copies_only_when_it_must():
    x = ga.asarray(CUBE)
    assert ga.asarray(x) is ga.asarray(x, np.float32, "c", copy=False) is x
    assert ga.asarray(x, order="F").strides == np.asfortranarray(CUBE).strides
    copied = ga.array(x)
    copied += 1
    assert_same(x, CUBE)
    for arguments in ((x, np.int8), (CUBE,)):
        with pytest.raises(ValueError, match="avoid a copy"):
            ga.asarray(*arguments, copy=False)


def test_filled_arrays():
    assert_like_numpy(
        lambda xp: (
            xp.zeros(()),
            xp.ones((2, 3), np.float16, "F"),
            xp.zeros((2, 0)),
            xp.full(3, 7),
            xp.full([2], 7.9, int),
            xp.full((2, 3), [1, 2, 3]),
            xp.ones_like(xp.asarray(CUBE)),
            xp.full_like(CUBE, 2, shape=3),
        )
    )
    assert ga.empty((2, 3), order="F").strides == np.empty((2, 3), available(float), "F").strides
    assert ga.zeros_like(CUBE.T).strides == CUBE.T.strides


def test_bad_shapes_and_orders():
    with pytest.raises(ValueError, match="negative"):
        ga.zeros((2, -1))
    with pytest.raises(TypeError):
        ga.zeros(2.0)
    with pytest.raises(ValueError, match="order"):
        ga.zeros(2, order="K")
    with pytest.raises(ga.OutOfMemoryError, match="largest buffer"):
        ga.zeros(10**15)


@pytest.mark.parametrize(
    ("arguments", "dtype"),
    [
        ((5,), None),
        ((0,), None),
        ((5, 1), None),
        ((10, -10, -3), None),
        ((2**62, 2**62 + 5), None),
        ((np.uint8(200), np.uint8(255), 10), None),
        pytest.param((0.1, 1, 0.1), None, marks=pytest.mark.float64),
        ((1, 2, np.inf), None),
        ((0, 5, 0.5), int),
        ((200, 100, -7), np.uint8),
        ((0.1, 100, 0.3), np.float32),
        ((-0.0, 3000), np.float16),
    ],
)
def test_arange(arguments, dtype):
    assert_like_numpy(lambda xp: xp.arange(*arguments, dtype=dtype))


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        pytest.param((0, 1), {}, marks=pytest.mark.float64),
        pytest.param((0.1, -7.3, 1001), {"dtype": np.float32}, marks=pytest.mark.float64),
        ((2, 3, 5), {"endpoint": False}),
        ((2, 3, 1), {}),
        ((2, 3, 0), {}),
        ((4, 4, 3), {}),
        ((-5, 5, 8), {"dtype": int}),
    ],
)
def test_linspace(arguments, options):
    assert_like_numpy(lambda xp: xp.linspace(*arguments, **options))


def test_ranges_take_keywords_and_narrow_integers():
    assert_like_numpy(lambda xp: (xp.arange(stop=5), xp.linspace(start=0, stop=49)))
    assert ga.arange(np.uint8(250), 275, 10).tolist() == [250, 260, 270]


def test_true_may_be_any_byte():
    mask = np.array([2, 0, 255, 1], np.uint8).view(bool)
    assert_like_numpy(lambda xp: (xp.asarray(mask).sum(), xp.asarray(mask) @ xp.ones(4, bool)))


def test_bad_ranges():
    with pytest.raises(ZeroDivisionError):
        ga.arange(0, 1, 0)
    with pytest.raises(ValueError, match="cannot count"):
        ga.arange(np.nan)
    with pytest.raises(ValueError, match="non-negative"):
        ga.linspace(0, 1, -1)


def test_a_device_without_float64(masked):
    with masked(has_float64=False, name="no float64"):
        assert ga.zeros(2).dtype == ga.asarray([0.5]).dtype == ga.linspace(0, 1).dtype == "f4"
        assert_same(ga.arange(4) / 2, np.arange(4, dtype=np.float32) / 2)
        assert float(ga.arange(10, 20, 1e-5)[-1]) == pytest.approx(19.99999, rel=2e-7)
        np.testing.assert_allclose(ga.linspace(0.1, 7.3, 1001), np.linspace(0.1, 7.3, 1001), 3e-7)
        assert ga.round(ga.asarray([123456789, -25]), -1).tolist() == [123456790, -20]
        assert_same(ga.arange(4).mean(), np.float32(1.5))
        with pytest.warns(UserWarning, match="narrowed") as warned:
            narrowed = ga.asarray(np.ones(2)), ga.asarray(np.ones(2, complex))
        assert len(warned) == 1
        assert [each.dtype for each in narrowed] == [np.float32, np.complex64]
        for call in (lambda: ga.zeros(2, np.float64), lambda: narrowed[0].astype(float)):
            with pytest.raises(TypeError, match="no float64"):
                call()


def test_two_devices(masked):
    other = masked(name="the other device")
    x, y = ga.asarray(CUBE), ga.asarray(CUBE, device=other)
    for call in (lambda: x + y, lambda: x.__setitem__(..., y), lambda: ga.negative(x, out=y)):
        with pytest.raises(ValueError, match="two devices") as raised:
            call()
        assert x.device.name in str(raised.value)
        assert "the other device" in str(raised.value)
    assert_same(x + y.to_device(x.device), 2 * CUBE)
    assert (y + CUBE).device is other
