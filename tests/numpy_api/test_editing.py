"""Editing, choosing and restriding arrays: what the table of all functions cannot show."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same

import gpuarr as ga
from gpuarr.lib.stride_tricks import as_strided


def numbers(xp, count=6):
    return xp.asarray(np.arange(count, dtype=np.float32))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # Newer NumPy warns of resizing.
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(3, 2), (2, 2), (3, 3)])
def test_resize_in_place(order, shape):
    def program(xp):
        x = numbers(xp).reshape(2, 3).copy(order)
        x.resize(shape, refcheck=False)
        return x

    assert_like_numpy(program)


def test_flat_repeats_or_cuts_the_values():
    def program(xp):
        x, y = numbers(xp).reshape(2, 3).T, numbers(xp)
        x.flat = [7, 8, 9, 10]
        y.flat[::2] = numbers(xp, 9) + 10
        y.flat[[1, 3]] = []
        return x, y

    assert_like_numpy(program)


def test_as_strided_reaches_all_of_the_storage_and_no_further():
    x = numbers(ga)
    assert_same(as_strided(x[2:3], (2, 2), (8, -8)), np.float32([[2, 0], [4, 2]]))
    for shape, strides in [((5,), (4,)), ((4,), (-4,))]:
        with pytest.raises(ValueError, match="would reach from byte"):
            as_strided(x[2:], shape, strides)
    with pytest.raises(ValueError, match="multiples of the itemsize"):
        as_strided(x, (2,), (6,))


def test_as_strided_is_writeable_unless_elements_overlap():
    x = numbers(ga)
    as_strided(x, (2, 2), (12, 4))[...] = -1
    assert_same(x, np.float32([-1, -1, 2, -1, -1, 5]))
    assert not as_strided(x, (3, 2), (4, 4)).flags.writeable


@pytest.mark.parametrize("shape", [(3, 2), (2, 3), (6,)])
def test_an_overlapping_view_of_all_the_bytes_of_a_pending_result(shape):
    """It has as many elements as its storage, but is not the whole of it."""

    def program(xp):
        view = xp.lib.stride_tricks.as_strided(numbers(xp) + 1, shape, (4, 4)[: len(shape)])
        return view.copy(), view * 2

    assert_like_numpy(program)


def test_a_cross_product_in_the_plane():
    flat, full = np.float32([[1, 2], [3, 5]]), np.float32([4, 6, 7])
    with pytest.warns(DeprecationWarning, match="2-dimensional"):
        results = ga.cross(flat, full[:2]), ga.cross(flat, full), ga.cross(full, flat)
    expected = np.cross(np.pad(flat, ((0, 0), (0, 1))), full)
    for pair in zip(results, (expected[:, 2], expected, -expected), strict=True):
        assert_same(*pair)


def test_ufunc_keywords_without_an_output():
    x = numbers(ga)
    assert_same(ga.add(x, 1, where=x > 3)[4:], np.float32([5, 6]))
    total = alias = ga.add(x[1], 1, out=...)
    total += 1
    assert float(alias) == 3


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("error", "call"),
    [
        (IndexError, lambda xp, x: xp.delete(x, 6)),
        (IndexError, lambda xp, x: xp.delete(x, [0, 6])),
        (IndexError, lambda xp, x: xp.delete(x, [0.5, 1])),
        (ValueError, lambda xp, x: xp.delete(x, [True, False])),
        (IndexError, lambda xp, x: xp.insert(x, 7, 0)),
        (IndexError, lambda xp, x: xp.insert(x, [0, 9], 0)),
        (ValueError, lambda xp, x: xp.insert(x, [[0, 1]], 0)),
        (ValueError, lambda xp, x: xp.insert(x, [0, 1], [1, 2, 3])),
        (ValueError, lambda xp, x: xp.resize(x, -1)),
        (ValueError, lambda xp, x: x[1:].resize(9)),
        (ValueError, lambda xp, x: xp.asarray_chkfinite(x + np.inf)),
        (ValueError, lambda xp, x: xp.require(x, None, "CF")),
        (ValueError, lambda xp, x: xp.trim_zeros(x, "x")),
        (ValueError, lambda xp, x: xp.block([x, [x]])),
        (ValueError, lambda xp, x: xp.block([[x], [x[1:]]])),
        (ValueError, lambda xp, x: xp.block([x, []])),
        (TypeError, lambda xp, x: xp.block((x, x))),
        (ValueError, lambda xp, x: xp.choose([0, 2], [x[:2], 1])),
        (TypeError, lambda xp, x: xp.choose(x, [x, x])),
        (IndexError, lambda xp, x: xp.compress([1] * 7, x)),
        (ValueError, lambda xp, x: xp.putmask(x, [True], 1)),
        (TypeError, lambda xp, x: xp.putmask(x, x > 0, x * 1j)),
        (ValueError, lambda xp, x: xp.place(x, x > 0, [])),
        (ValueError, lambda xp, x: xp.piecewise(x, [x > 0], [1, 2, 3])),
        (ValueError, lambda xp, x: xp.packbits(x > 0, bitorder="middle")),
        (ValueError, lambda xp, x: xp.unpackbits(x.astype("u1"), count=-49)),
        (ValueError, lambda xp, x: xp.cross(x, x)),
        (ValueError, lambda xp, x: xp.matmul(x, x, axes=[0])),
        (np.exceptions.AxisError, lambda xp, x: xp.rollaxis(x, 0, 2)),
        (np.linalg.LinAlgError, lambda xp, x: xp.linalg.tensorsolve(x.reshape(2, 3), x[:2])),
    ],
)
def test_bad_input(error, call):
    for xp in (np, ga):
        with pytest.raises(error):
            call(xp, numbers(xp))
