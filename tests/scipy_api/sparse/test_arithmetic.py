"""Sums, scaling, diagonals and the matrices with a regular structure."""

import numpy as np
import pytest
import scipy.sparse
from checks import assert_same
from sparse_matrices import CLASSES, assert_like, assert_stored_alike, pair, whole

import gpuarr as ga
from gpuarr.scipy import sparse

DENSE = whole(np.random.default_rng(1), (7, 7))
PROGRAMS = {
    "sum": lambda a, b: a + b,
    "difference": lambda a, b: a - b.T,
    "difference from itself": lambda a, b: a.tocsr() - a.tocsr() * 1,
    "builtin sum": lambda a, b: sum([a, b]),
    "star": lambda a, b: a * b,
    "multiply": lambda a, b: a.tocsr().multiply(b),
    "square": lambda a, b: a**2,
    "scaled": lambda a, b: -(np.float32(3) * a * 2),
    "divided": lambda a, b: a / 4,
    "absolute": lambda a, b: abs(a),
    "plus dense": lambda a, b: DENSE - a + b,
    "times dense": lambda a, b: a.multiply(DENSE),
    "times a column": lambda a, b: a.multiply(DENSE[:, :1]),
    "star with a vector": lambda a, b: a * DENSE[0],
    "total": lambda a, b: a.sum(),
    "sums of columns": lambda a, b: a.sum(0),
    "sums of rows": lambda a, b: a.sum(axis=-1),
    "trace": lambda a, b: a.trace(),
}


@pytest.mark.parametrize("name", ["csr_array", "csc_matrix", "coo_array"])
@pytest.mark.parametrize("program", PROGRAMS)
def test_like_scipy(rng, name, program):
    (a, their_a), (b, their_b) = pair(rng, name, (7, 7)), pair(rng, "csc_array", (7, 7))
    ours, theirs = PROGRAMS[program](a, b), PROGRAMS[program](their_a, their_b)
    assert_like(ours, theirs)
    if program in ("sum", "difference", "difference from itself", "multiply"):
        assert ours.nnz == theirs.nnz


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["bool", "int8", "complex64"])
def test_other_dtypes(rng, dtype):
    (a, their_a), (b, their_b) = (pair(rng, name, (8, 8), dtype) for name in CLASSES[1:3])
    programs = [
        lambda a, b: a + b,
        lambda a, b: a.conj().T @ b,
        lambda a, b: a * 2,
        lambda a, b: a / 2,
        lambda a, b: b.sum(1),
        lambda a, b: a.mean(0),
        lambda a, b: b.diagonal(),
        lambda a, b: b.astype(np.complex64),
        lambda a, b: a.real,
    ]
    for program in programs:
        assert_like(program(a, b), program(their_a, their_b))


@pytest.mark.parametrize("name", CLASSES[:3])
def test_diagonals_and_counts(rng, name):
    ours, theirs = pair(rng, name)
    for k in (-8, -7, -6, -1, 0, 3, 8, 9):
        assert_same(ours.diagonal(k), theirs.diagonal(k))
    assert [x.tolist() for x in ours.nonzero()] == [x.tolist() for x in theirs.nonzero()]
    assert int(ours.count_nonzero()) == theirs.count_nonzero()


def test_a_nan_stays_at_its_place():
    dense = np.float32([[1, np.nan], [np.inf, 2]])
    ours = sparse.csr_array(dense)
    assert_same(ours.diagonal(), np.float32([1, 2]))
    assert_same((ours + sparse.eye_array(2, dtype="f")).toarray(), dense + np.eye(2, dtype="f"))


def test_a_scalar_on_the_device(rng):
    ours, theirs = pair(rng, "csr_matrix")
    two = ga.ones(2, np.float32).sum()
    assert_like(two * ours * two, theirs * 4)


@pytest.mark.parametrize(
    ("diagonals", "options"),
    [
        ([1, -2, 1], {"offsets": [1, 0, -1], "shape": (5, 5)}),
        ([1, 0, 3], {}),
        ([1, 2], {"offsets": -2}),
        ([[1, 2, 3, 4], [5], [6, 7]], {"offsets": np.array([0, 4, -1]), "shape": (3, 5)}),
        ([[1], [2]], {"offsets": [0, 3], "shape": (6, 3)}),
        ([], {}),
    ],
)
def test_diags(diagonals, options):
    for name in ("diags_array", "diags"):
        theirs = getattr(scipy.sparse, name)(diagonals, **options, dtype="f", format="csr")
        assert_stored_alike(getattr(sparse, name)(diagonals, **options, dtype="f"), theirs)


def test_the_dtype_of_diags():
    integers = ga.asarray(np.int32([1, 2]))
    assert sparse.diags_array(integers).dtype == sparse.eye_array(2).dtype == ga.zeros(1).dtype
    assert sparse.diags_array(integers, dtype=None).dtype == np.int32
    assert sparse.diags_array([np.float32([1, 2])], offsets=[1]).dtype == np.float32


@pytest.mark.parametrize(
    ("diagonals", "offsets", "message"),
    [
        ([1, 2], [0], "Different number"),
        ([[1, 2]], 0, "Different number"),
        ([1, 2], [0, 0], "duplicates"),
        ([1], [4], "out of bounds"),
        ([[1, 2]], [0], "needs 3"),
    ],
)
def test_bad_diagonals(diagonals, offsets, message):
    with pytest.raises(ValueError, match=message):
        sparse.diags_array(diagonals, offsets=offsets, shape=(3, 3), dtype="f")


def test_eye():
    for program in (
        lambda module: module.eye_array(3, dtype="f", format="csr"),
        lambda module: module.eye_array(3, 5, k=-1, dtype="f", format="coo"),
        lambda module: module.eye(4, 2, 1, "f", "csc"),
        lambda module: module.identity(3, "f", "csr") ** 3,
        lambda module: module.eye(3, k=1, dtype="f", format="csr") ** 0 @ DENSE[:3],
    ):
        assert_like(program(sparse), program(scipy.sparse))


def test_kron(rng):
    (a, their_a), (b, their_b) = pair(rng, "csc_array"), pair(rng, "coo_matrix", (2, 3))
    assert_like(sparse.kron(a, b), scipy.sparse.kron(their_a, their_b, "coo"))
    assert_like(sparse.kron(b, DENSE, "csr"), scipy.sparse.kron(their_b, DENSE, "csr"))
    assert_like(sparse.kron(DENSE, their_a, "csc"), scipy.sparse.kron(DENSE, their_a, "csc"))
    assert sparse.kron(a, DENSE * 0).nnz == 0
