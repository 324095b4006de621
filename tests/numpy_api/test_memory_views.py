"""Flags, `flat`, views as other dtypes, and what arrays share."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same

import gpuarr as ga

GRID = np.arange(24, dtype=np.float32).reshape(4, 6)
VIEWS = [
    lambda x: x,
    lambda x: x.T,
    lambda x: x[:, ::2],
    lambda x: x[:, 1::2],
    lambda x: x[1:2],
    lambda x: x[::-1],
    lambda x: x[:0],
]


@pytest.mark.parametrize("view", VIEWS)
def test_flags_and_bytes(view):
    ours, theirs = view(ga.array(GRID)), view(GRID)
    for key in ("C_CONTIGUOUS", "F", "WRITEABLE", "FORC"):
        assert ours.flags[key] == theirs.flags[key]
    for order in "CFA":
        assert ours.tobytes(order) == theirs.tobytes(order)
    assert ga.ascontiguousarray(ours).flags.c_contiguous
    assert ga.asfortranarray(ours).flags.f_contiguous
    assert ours.astype(np.float32, "F", copy=False).flags.f_contiguous


def test_an_array_can_be_made_read_only_for_good():
    x = ga.array(GRID)
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        x[1:][0] = 1
    with pytest.raises(ValueError, match="cannot be made writeable"):
        x.setflags(write=True)
    assert x.copy().flags.writeable


def test_what_is_shared():
    x = ga.array(GRID)
    for first in VIEWS:
        for second in VIEWS:
            for name in ("shares_memory", "may_share_memory"):
                expected = getattr(np, name)(first(GRID), second(GRID))
                assert getattr(ga, name)(first(x), second(x)) == expected
    assert not ga.shares_memory(x, x.copy())
    assert not ga.may_share_memory(x, np.asarray(x))


@pytest.mark.parametrize("view", VIEWS[:3])
def test_flat(view):
    def program(xp):
        x = xp.array(GRID)
        before = view(x).flat[2:7]
        view(x).flat[::5] += 100
        return x, before, view(x).flat[7], xp.stack(list(view(x).flat))

    assert_like_numpy(program)


def test_flat_compares_element_by_element():
    def program(xp):
        x = xp.array(GRID)
        return x.T.flat == 4, x.flat != x.T.flat, x.flat > 4

    assert_like_numpy(program)


@pytest.mark.parametrize("dtype", [np.int32, np.uint8, np.complex64])
def test_a_view_as_another_dtype_reads_and_writes_the_same_bytes(dtype):
    def program(xp):
        x = xp.array(GRID) + 1
        seen = x[1:, 2:].view(dtype)
        before, pending = seen.copy(), x + 1
        seen[0] = 7
        return x, before, pending

    assert_like_numpy(program)


def test_a_write_through_a_wider_view_keeps_the_bytes_beyond_it():
    def program(xp):
        x = xp.asarray(np.arange(19, dtype=np.uint8))
        old = x.copy()
        x[:16].view(xp.int64)[...] = 7
        return x, old

    assert_like_numpy(program)


def test_no_view_can_make_a_bool_other_than_0_or_1():
    as_bytes = ga.asarray([True, False]).view(np.uint8)
    assert_same(as_bytes, np.array([1, 0], np.uint8))
    assert not as_bytes.flags.writeable
    with pytest.raises(TypeError, match="astype"):
        ga.zeros(2, np.uint8).view(bool)


@pytest.mark.parametrize(
    ("view", "message"),
    [
        (lambda x: x.T, "must be contiguous"),
        (lambda x: x[0, 0], "must be contiguous"),
        (lambda x: x[:, :3], "does not divide"),
        (lambda x: x[:, 1:5], "not aligned"),
    ],
)
def test_impossible_views(view, message):
    with pytest.raises(ValueError, match=message):
        view(ga.array(GRID)).view(np.complex64)
