"""Stride arithmetic against NumPy's, without a device."""

import numpy as np
import pytest

from gpuarr._core import layout as layouts
from gpuarr._core.basic_index import basic_index, gives_scalar
from gpuarr._core.overlap import may_overlap

BASE = np.arange(4 * 6 * 5).reshape(4, 6, 5)
WHOLE = layouts.dense(BASE.shape, BASE.dtype)


def shown(layout):
    strides = [stride * BASE.itemsize for stride in layout.strides]
    return np.ndarray(layout.shape, BASE.dtype, BASE, layout.offset * BASE.itemsize, strides)


def random_key(rng):
    def bound():
        return None if rng.random() < 0.5 else int(rng.integers(-8, 8))

    def entry():
        kind = rng.choice(["slice", "int", "new", "dots"], p=[0.6, 0.2, 0.1, 0.1])
        step = int(rng.choice([1, 1, 1, -1, 2, -2, 3]))
        position = int(rng.integers(-6, 6))
        return {"slice": slice(bound(), bound(), step), "int": position, "dots": ...}.get(kind)

    return tuple(entry() for _ in range(rng.integers(0, 5)))


def random_views(rng, count):
    while count:
        try:
            layout = basic_index(WHOLE, random_key(rng))
        except IndexError:
            continue
        count -= 1
        yield layouts.select_axes(layout, rng.permutation(len(layout.shape)).tolist())


def test_basic_index_matches_numpy(rng):
    for _ in range(5000):
        key = random_key(rng)
        try:
            expected = BASE[key]
        except IndexError:
            with pytest.raises(IndexError):
                basic_index(WHOLE, key)
            continue
        layout = basic_index(WHOLE, key)
        assert gives_scalar(layout, key) == np.isscalar(expected)
        np.testing.assert_array_equal(shown(layout), expected, strict=True)


def test_reshape_is_a_view_exactly_when_numpy_s_is(rng):
    for layout in random_views(rng, 3000):
        shape, left = [], layout.size
        for _ in range(rng.integers(0, 4)):
            shape.append(int(rng.choice([n for n in range(1, 121) if left % n == 0])))
            left //= shape[-1]
        shape = (*shape, left)
        reshaped = layouts.reshape(layout, shape)
        try:
            expected = shown(layout).reshape(shape, copy=False)
        except ValueError:
            assert reshaped is None
        else:
            np.testing.assert_array_equal(shown(reshaped), expected, strict=True)


def test_overlap_is_never_missed(rng):
    views = list(random_views(rng, 150))
    for a in views:
        for b in views:
            assert may_overlap(a, b) or not np.shares_memory(shown(a), shown(b))


def test_density_matches_numpy_s_flags(rng):
    for layout in random_views(rng, 2000):
        order = layouts.c_order(len(layout.shape))
        assert layout.is_dense(order) == shown(layout).flags.c_contiguous
        assert layout.is_dense(order[::-1]) == shown(layout).flags.f_contiguous
