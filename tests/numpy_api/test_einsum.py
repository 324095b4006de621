import numpy as np
import pytest
from checks import assert_same
from products import kernels_in, whole_numbers

import gpuarr as ga


@pytest.mark.parametrize(
    ("subscripts", "shapes"),
    [
        ("ij", [(2, 3)]),
        ("ji", [(2, 3)]),
        ("aB", [(2, 3)]),
        ("ii", [(3, 3)]),
        ("iji->ji", [(3, 2, 3)]),
        ("ij->j", [(2, 3)]),
        ("i...->...", [(2, 3, 4)]),
        (",i", [(), (3,)]),
        ("i,i", [(4,), (4,)]),
        ("i,j", [(2,), (3,)]),
        ("ij,ji->", [(2, 3), (3, 2)]),
        ("ij,ij->i", [(2, 3), (2, 3)]),
        (" i j , j k ", [(2, 3), (3, 4)]),
        ("ij,kj->ki", [(2, 3), (4, 3)]),
        ("ij,jk->i", [(2, 3), (3, 4)]),
        ("bhqd,bhkd->bqhk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
        ("ijk,jil->kl", [(3, 4, 5), (4, 3, 2)]),
        ("...ij,...jk", [(5, 1, 2, 3), (4, 3, 2)]),
        ("i...j,j->...i", [(2, 5, 3), (3,)]),
        ("ij,jk", [(2, 1), (3, 4)]),
        ("ij,jk", [(2, 0), (0, 4)]),
        ("ij,ij->ij", [(2, 1), (1, 0)]),
        ("i,ij,j", [(2,), (2, 3), (3,)]),
        ("ab,ab,bc,cdd->ac", [(2, 3), (2, 3), (3, 4), (4, 2, 2)]),
    ],
)
def test_same_as_numpy(rng, subscripts, shapes):
    operands = [whole_numbers(rng, shape) for shape in shapes]
    assert_same(ga.einsum(subscripts, *operands), np.einsum(subscripts, *operands))


def test_subscripts_as_lists(rng):
    a, b = whole_numbers(rng, (5, 2, 3)), whole_numbers(rng, (3, 4))
    for output in ([], [[1, ..., 30]]):
        arguments = (a, [..., 30, 0], b, [0, 1], *output)
        assert_same(ga.einsum(*arguments), np.einsum(*arguments))


def test_a_diagonal_is_a_writable_view():
    x = ga.asarray(np.zeros((3, 3), np.float32))
    ga.einsum("ii->i", x)[...] = 1
    assert_same(x, np.eye(3, dtype=np.float32))


def test_a_chain_never_forms_the_large_product(rng):
    tall, vector = whole_numbers(rng, (500, 40)), whole_numbers(rng, (500,))
    with ga.profile() as profile:
        result = ga.einsum("ik,jk,j->i", tall, tall, vector, optimize=True)
    assert set(kernels_in(profile)) <= {"vector", "sum_splits"}
    assert_same(result, tall @ (vector @ tall))


def test_dtypes_and_out(rng):
    a = whole_numbers(rng, (3, 3), "int8")
    assert_same(ga.einsum("ij,jk", a, a), a @ a)
    assert_same(ga.einsum("ij,jk", a, a, dtype="float32"), a.astype("f4") @ a)
    out = ga.empty((3, 3), "float32")
    assert ga.einsum("ij,jk", a, a, out=out) is out
    assert_same(out, np.einsum("ij,jk", a, a, out=np.empty((3, 3), "f4")))
    with pytest.raises(TypeError, match="int8 to bool"):
        ga.einsum("ij", a, dtype=bool)


def test_float16_intermediates_do_not_overflow():
    large, small = np.float16([[1024]]), np.float16([[1 / 1024]])
    assert_same(ga.einsum("ij,jk,kl", large, large, small), large)


@pytest.mark.parametrize(
    ("subscripts", "message"),
    [
        ("ij", "describes 1 operands, not 2"),
        ("i,jk", r"'i' do not fit an operand of shape \(2, 3\)"),
        ("ijk...,jk", "do not fit"),
        ("i1,jk", "invalid subscripts 'i1'"),
        ("i..,jk", "invalid subscripts"),
        ("ij,jk->i->k", "invalid subscripts"),
        ("ij,jk->z", "'z' must appear once"),
        ("ij,jk->ii", "'i' must appear once"),
        ("...j,jk->k", "needs '...'"),
        ("ij,ik", "'i' have lengths 2 and 3"),
        ("ij,kk", "'k' have lengths 3 and 1"),
    ],
)
def test_bad_subscripts(subscripts, message):
    with pytest.raises(ValueError, match=message):
        ga.einsum(subscripts, ga.ones((2, 3)), ga.ones((3, 1)))


def test_without_float64_mixed_dtypes_give_float32(masked):
    with masked(has_float64=False):
        assert_same(ga.einsum("ij,j", np.int32([[1, 2]]), np.float32([3, 4])), np.float32([11]))


def test_a_scalar_result_does_not_follow_its_operand():
    x = ga.asarray(np.float32([1, 2]))
    result = ga.einsum("", x[1, ...])
    x[1] = 9
    assert float(result) == 2
