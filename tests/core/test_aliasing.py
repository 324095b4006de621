"""Views, copies and overlapping writes behave as NumPy's do."""

import copy

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same

import gpuarr as ga


def grid(xp, rows=6, columns=8):
    return xp.asarray(np.arange(rows * columns).reshape(rows, columns))


def subtract_own_transpose(xp):
    m = grid(xp, 300, 300)
    m -= m.T
    return m


def add_shifted_self(xp):
    v = xp.full(50_000, 3)
    v[1:] += v[:-1]
    return v


def small_overlapping_write(xp):
    v = grid(xp).ravel()
    v[1:5] += v[:4]
    v[10:14] = v[11:15] + 1
    return v


def write_after_a_pending_read(xp):
    h = np.zeros(4, int)
    d = xp.asarray(h).copy()
    e = d + 1
    h[:] = 5
    d[:] = 7
    return d, e


def small_write_after_a_pending_read(xp):
    a = grid(xp)
    b = a + 1
    a[2] = 0
    return a, b


def write_to_either_copy(xp):
    a = grid(xp)
    b, c, d = a.copy(), copy.copy(a), copy.deepcopy(a)
    a[1:-1, 1:-1] = 0
    b[0] = -1
    d += 1
    return a, b, c, d


def write_to_the_base_of_a_pending_write(xp):
    a = grid(xp)
    old = a.copy()
    a[1:] = old[:-1]
    old[0] = -1
    return a, old


def assign_whole_then_write(xp):
    a, b = grid(xp), xp.zeros((6, 8), int)
    view = b[2]
    b[...] = a
    a[2] = 0
    b[3] = 1
    return a, b, view


def views_follow_a_renamed_storage(xp):
    a = grid(xp)
    views = a[2], a.T, a.reshape(-1)[::-3]
    a[...] = a[::-1] + 1
    return views


def swap_elements(xp):
    a = grid(xp).ravel()
    a[0], a[5] = a[5], a[0]
    a[2] += a[0]
    return a


def scalars_are_immutable(xp):
    a = grid(xp)
    total, element = a.sum(), a[1, 1]
    kept = total, element
    total += 1
    element += 1
    return (*kept, total, element, a)


def what_comes_of_a_scalar_does_not_alias_it(xp):
    total = grid(xp).sum()
    results = [total.astype("f4"), total.copy(), total.T, total.real, xp.round(total)]
    for each in results:
        each += 1.5
    vector, zero_d = total.reshape(1), xp.asarray(total)
    vector += 1
    alias = zero_d
    zero_d += 2
    return (total, vector, alias, *results)


def write_through_complex_parts(xp):
    z = xp.asarray(np.arange(6, dtype=np.complex64) * (1 + 2j))
    before = z.copy()
    z.real += z.imag
    z.imag[1:] = 0
    return z, before


def write_into_a_pending_result(xp):
    a = grid(xp) + 1
    view = a[1]
    a += 1
    view += 1
    return a


def assign_with_broadcasting_and_casts(xp):
    a = grid(xp)
    a[:2] = np.arange(8)
    a[2] = np.full((1, 8), 1.9)
    a[3] = a[4:5]
    a[:, 0] = 2.5
    return a


@pytest.mark.parametrize(
    "program",
    [
        subtract_own_transpose,
        add_shifted_self,
        small_overlapping_write,
        write_after_a_pending_read,
        small_write_after_a_pending_read,
        write_to_either_copy,
        write_to_the_base_of_a_pending_write,
        assign_whole_then_write,
        views_follow_a_renamed_storage,
        swap_elements,
        scalars_are_immutable,
        what_comes_of_a_scalar_does_not_alias_it,
        write_through_complex_parts,
        write_into_a_pending_result,
        assign_with_broadcasting_and_casts,
    ],
)
def test_program(program):
    assert_like_numpy(program)


def test_a_broadcast_view_is_read_only():
    view = ga.broadcast_to(grid(ga)[0], (3, 8))
    for target in (view, view[0], view.T):
        with pytest.raises(ValueError, match="read-only"):
            target[...] = 0
        with pytest.raises(ValueError, match="read-only"):
            target += 1
        with pytest.raises(ValueError, match="read-only"), target.host():
            pass


def test_a_refused_write_changes_nothing():
    a = grid(ga)
    with pytest.raises(ValueError, match="broadcast"):
        a[:2] = a[:3]
    with pytest.raises(ValueError, match="broadcast"):
        a[0] += a
    with pytest.raises(TypeError, match="Cannot cast"):
        a += 0.5
    with pytest.raises(OverflowError):
        a[0] = 2**70
    with pytest.raises(OverflowError):
        a[0, 0] = np.uint64(2**63)
    with pytest.raises(ValueError, match="NaN"):
        a[0, 0] = np.float64("nan")
    assert_same(a, grid(np))


def test_an_overlap_of_two_strides_reads_the_old_values():
    """NumPy itself gets this wrong."""
    x = ga.asarray(np.arange(12))
    x[2:8] = x[1::2]
    assert x.tolist() == [0, 1, 1, 3, 5, 7, 9, 11, 8, 9, 10, 11]
