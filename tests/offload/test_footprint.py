"""Footprints against sets of addresses. Each element of the arrays holds its own position."""

import numpy as np

from gpuarr._offload.footprint import Footprint


def random_view(rng, array):
    key = []
    for size in array.shape:
        start = rng.integers(size)
        key.append(slice(start, rng.integers(start, size) + 1, rng.integers(1, 4)))
    view = array[tuple(key)][tuple(slice(None, None, rng.choice([1, -1])) for _ in key)]
    return view.transpose(rng.permutation(view.ndim))


def read(footprint, view):
    offset, strides = footprint.locate(view)
    return np.ndarray(view.shape, view.dtype, footprint.elements.tobytes(), offset, strides)


def test_every_view_of_an_array_is_located(rng):
    base = np.arange(9 * 12 * 14, dtype=np.int16).reshape(9, 12, 14)
    for _ in range(500):
        named = random_view(rng, base)
        footprint, view = Footprint(named), random_view(rng, named)
        assert footprint.is_nested
        assert footprint.elements.ravel().tolist() == sorted(named.flat)
        assert np.array_equal(read(footprint, view), view)


def test_nothing_that_reaches_outside_is_located(rng):
    base = np.arange(24, dtype=np.int16).reshape(4, 6)
    located = 0
    for _ in range(2000):
        named = random_view(rng, base)
        view = random_view(rng, base.reshape(rng.choice([1, 2, 3, 4]), -1))
        if Footprint(named).contains(view):
            located += 1
            assert np.array_equal(read(Footprint(named), view), view)
    assert 20 < located < 1000


def test_an_element_that_ends_in_a_gap_is_not_inside():
    base = np.zeros(8, np.int16)
    assert not Footprint(base[::2]).contains(base.view(np.int32))
    assert Footprint(base[::2]).contains(base.view(np.int8)[1::4])
