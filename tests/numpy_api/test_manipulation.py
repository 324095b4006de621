import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga

DATA = np.arange(24, dtype=np.float32).reshape(2, 1, 3, 4)


@pytest.mark.parametrize(
    "call",
    [
        lambda xp, a: a.reshape(4, -1),
        lambda xp, a: a.reshape((6, 4), order="F"),
        lambda xp, a: a.T.reshape(12, 2, order="A"),
        lambda xp, a: a.T.reshape(-1),
        lambda xp, a: a[..., ::2].reshape(-1),
        lambda xp, a: a[..., ::2].ravel(),
        lambda xp, a: a.T.ravel("K"),
        lambda xp, a: a.flatten(),
        lambda xp, a: a.transpose(2, 0, -1, 1),
        lambda xp, a: a.mT,
        lambda xp, a: a.swapaxes(0, 2),
        lambda xp, a: xp.moveaxis(a, (0, 1), (-1, 0)),
        lambda xp, a: xp.expand_dims(a, (0, -1)),
        lambda xp, a: a.squeeze(),
        lambda xp, a: xp.flip(a, (0, 3)),
        lambda xp, a: a[1, ..., None, ::-1],
    ],
)
def test_values_and_aliasing_are_numpy_s(call):
    expected = call(np, DATA)
    x = ga.asarray(DATA)
    result = call(ga, x)
    assert_same(result, expected)
    x[...] = -1
    assert (np.asarray(result) == -1).all() == np.shares_memory(expected, DATA)


@pytest.mark.parametrize(
    "call",
    [
        lambda xp, a: a.reshape(5, -1),
        lambda xp, a: a.reshape(-1, -1),
        lambda xp, a: a.T.reshape(-1, copy=False),
        lambda xp, a: a.transpose(0, 1),
        lambda xp, a: a.transpose(0, 0, 1, 2),
        lambda xp, a: a.swapaxes(0, 4),
        lambda xp, a: a.squeeze(0),
        lambda xp, a: xp.expand_dims(a, 6),
        lambda xp, a: xp.broadcast_to(a, (3, 4)),
        lambda xp, a: a[2],
        lambda xp, a: a[0, 0, 0, 0, 0],
        lambda xp, a: a[1.0],
        lambda xp, a: a[::0],
        lambda xp, a: a[0.5:],
        lambda xp, a: a + a.T,
        lambda xp, a: a & 1,
        lambda xp, a: bool(a),
        lambda xp, a: float(a),
        lambda xp, a: len(a[0, 0, 0, 0, ...]),
    ],
)
def test_errors_are_numpy_s_and_raised_at_the_call(call):
    with pytest.raises((ValueError, TypeError, IndexError)) as expected:
        call(np, DATA)
    with pytest.raises(expected.type):
        call(ga, ga.asarray(DATA))


@pytest.mark.parametrize(
    "data",
    [DATA, DATA[0, 0, 0, 0, ...], np.zeros((2, 0), "f"), np.arange(9e3, dtype="f").reshape(3, -1)],
)
def test_printing(data):
    x = ga.asarray(data)
    assert repr(x) == repr(data).replace("array", "Array")
    assert str(x) == f"{x}" == str(data)


def test_a_single_value_acts_as_a_number():
    x = ga.asarray([2, 7])
    assert (f"{x[1]:03d}", "abc"[x[0]], list(map(int, x)), round(x[1] / 3, 1)) == (
        "007",
        "c",
        [2, 7],
        2.3,
    )
