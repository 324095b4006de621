"""The objects that are indexed to make arrays, and `ndarray`."""

import functools

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, available

import gpuarr as ga

KEYS = [
    np.s_[0:3, 0:4],
    np.s_[:3, 5:1:-2],
    np.s_[-1:1:5j, 0:2:0.5],
    np.s_[0:1:1j, 0:1:0j],
    np.s_[np.float32(0) : np.float32(1) : np.complex64(3j), :2],
    np.s_[0:3,],
    np.s_[2:9:3],
    np.s_[0:1:5j],
    [slice(2), slice(3)],
]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_grids(key):
    assert_like_numpy(lambda xp: xp.mgrid[key])
    assert_like_numpy(lambda xp: xp.ogrid[key])


def test_a_bound_of_a_grid_may_be_on_the_device():
    assert_same(ga.mgrid[0 : ga.asarray([1, 3]).max(), 0:2], np.mgrid[0:3, 0:2])


@pytest.mark.parametrize("key", [3, np.s_[0:3, 2], np.s_[1:]], ids=str)
def test_a_grid_needs_slices_with_ends(key):
    with pytest.raises(TypeError, match="slice with an end"):
        ga.mgrid[key]


def test_ndarray_stands_for_the_array_class():
    x = ga.ndarray((2, 3), dtype=np.float32, order="F")
    assert (type(x), x.shape, x.dtype, x.flags.f_contiguous) == (ga.Array, (2, 3), "f4", True)
    assert ga.ndarray(2).dtype == available(float)
    assert isinstance(x, ga.ndarray)
    assert isinstance(x, list | ga.ndarray)
    assert not isinstance(np.ones(2), ga.ndarray)
    assert issubclass(ga.Array, ga.ndarray)
    assert type(x) in (list, ga.ndarray)
    assert ga.ndarray.reshape(x, 6).shape == (6,)
    assert ga.ndarray[int, np.dtype[np.float32]].__origin__ is ga.ndarray

    describe = functools.singledispatch(lambda value: "other")
    describe.register(ga.ndarray, lambda value: "array")
    assert describe(x) == "array"


def test_ndarray_copies_a_buffer():
    data = np.arange(7, dtype=np.int16).tobytes()
    assert_like_numpy(lambda xp: xp.ndarray((2, 3), np.int16, data, 2))
    with pytest.raises(TypeError, match="host memory"):
        ga.ndarray(1, np.int8, ga.zeros(1))


def test_ndarray_cannot_be_subclassed():
    with pytest.raises(TypeError, match="cannot be subclassed"):
        type("Image", (ga.ndarray,), {})


def test_an_instance_of_a_subclass_of_array_can_be_filled():
    class Image(ga.Array):
        pass

    image = object.__new__(Image)  # As unpickling does.
    image.__setstate__(ga.arange(3).__getstate__())
    assert (image + 1).tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "key",
    [
        lambda x: np.s_[x, 0, 1.5, x[::-1]],
        lambda x: np.s_[1:4, [7, 8], 0:1:3j],
        lambda x: np.s_[True, False],
        lambda x: np.s_[x.sum(), np.int8(1)],
        lambda x: np.s_["0,2", x, x],
        lambda x: np.s_["1,2,0", x, 0:3],
        lambda x: np.s_["0,3,-2", x, x],
        lambda x: np.s_["-1", x[None], [[1]]],
    ],
)
def test_joining_by_index(key):
    assert_like_numpy(lambda xp: xp.r_[key(xp.arange(3, dtype=np.float32))])


def test_columns_by_index():
    assert_like_numpy(lambda xp: xp.c_[xp.ones((3, 2), np.int8), 1:4, [4, 5, 6]])
    assert_like_numpy(lambda xp: xp.c_[xp.ones((1, 2), np.int8), 0, 7])


@pytest.mark.parametrize("key", [("x", 1), (1, "0"), ("0,y", 1), ([1], [[1]])], ids=str)
def test_bad_joins(key):
    for xp in (np, ga):
        with pytest.raises(ValueError, match=r"directive|dimensions"):
            xp.r_[key]


def test_the_ends_of_a_geometric_sequence_are_exact_and_not_zero():
    assert ga.geomspace(3, 7000, 9)[::8].tolist() == [3, 7000]
    with pytest.raises(ValueError, match="zero"):
        ga.geomspace(ga.asarray([1, 0]), 2)
