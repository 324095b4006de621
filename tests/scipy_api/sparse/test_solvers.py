"""The iterative solvers and `LinearOperator`, beside SciPy's."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg
from checks import assert_same, available, by_precision, fitted, resident
from sparse_matrices import whole

import gpuarr as ga
from gpuarr._scipy.sparse import cg as cg_module
from gpuarr.scipy import sparse
from gpuarr.scipy.sparse import linalg

SIZE = 60
each_solver = pytest.mark.parametrize("name", ["cg", "bicgstab", "gmres"])


def system(name, dtype=float):
    """Well conditioned, so that rounding does not change the number of steps."""
    rng, dtype = np.random.default_rng(0), available(dtype)
    above = -1 + 0.5j if dtype.kind == "c" else -1
    below = np.conj(above) if name == "cg" else -0.3
    diagonals = [below, np.linspace(3, 9, SIZE), above]
    options = {"offsets": [-1, 0, 1], "shape": (SIZE, SIZE), "dtype": dtype, "format": "csr"}
    return scipy.sparse.diags_array(diagonals, **options), whole(rng, SIZE, dtype)


def assert_close(ours, theirs):
    assert (type(ours), ours.dtype) == (ga.Array, theirs.dtype)
    np.testing.assert_allclose(np.asarray(ours), theirs, 0, 100 * np.finfo(theirs.dtype).eps)


def compare(name, matrix, b, **options):
    x, info = getattr(linalg, name)(sparse.csr_array(matrix), ga.asarray(b), **options)
    expected, expected_info = getattr(scipy.sparse.linalg, name)(matrix, b, **options)
    assert (type(info), info) == (int, expected_info)
    assert_close(x, expected)


@each_solver
@pytest.mark.parametrize("dtype", [float, pytest.param("complex64", marks=pytest.mark.slow)])
def test_it_stops_at_scipys_iterate(name, dtype):
    """Steps run ahead of the waits, and must leave no trace."""
    matrix, b = system(name, dtype)
    for rtol in (2, 0.3, 1e-1, 1e-2, 1e-3, 1e-4):
        compare(name, matrix, b, rtol=rtol)
    for maxiter in range(1, 9):
        compare(name, matrix, b, rtol=1e-2, maxiter=maxiter)
    compare(name, matrix, b, rtol=0, atol=0.1)


@each_solver
def test_preconditioners_and_first_guesses(name):
    matrix, b = system(name)
    jacobi = scipy.sparse.diags_array(1 / matrix.diagonal())
    for x0 in (None, "Mb", b[:, None]):
        compare(name, matrix, b[:, None], x0=x0, M=jacobi, rtol=1e-3)
    compare(name, matrix, b * 0, x0=b)
    compare(name, matrix, matrix @ b, x0=b)
    compare(name, scipy.sparse.eye_array(SIZE, dtype=b.dtype), b)  # The residual becomes 0.


@each_solver
def test_the_arguments_are_left_alone(name):
    matrix, b = system(name)
    ours, x0 = resident(b), resident(b)
    for start, side in ((None, ours), (x0, ours), (None, ours * 0)):
        getattr(linalg, name)(matrix, side, start)[0][:] = 7
    assert_same(ours, b)
    assert_same(x0, b)


@each_solver
def test_vectors_that_are_views(name):
    matrix, b = system(name)
    table = np.stack([b, b + 1], 1)
    ours = resident(table)
    flip = linalg.LinearOperator(matrix.shape, lambda x: x[::-1].copy()[::-1], dtype=b.dtype)
    x, _ = getattr(linalg, name)(matrix, ours[:, 1], resident(b)[::-1], M=flip, maxiter=2)
    assert_close(x, getattr(scipy.sparse.linalg, name)(matrix, table[:, 1], b[::-1], maxiter=2)[0])


@each_solver
def test_user_code_sees_scipys_calls(name):
    matrix, b = system(name)

    def run(xp, module, product):
        calls, iterates, diagonal = [], [], xp.asarray(matrix.diagonal())
        reused = xp.empty_like(diagonal)

        def multiply(x):
            calls.append(type(x))
            return product @ x

        def precondition(x):
            return xp.divide(x, diagonal, out=reused) if xp is ga else x / diagonal

        a, m = (
            module.LinearOperator(matrix.shape, f, dtype=b.dtype) for f in (multiply, precondition)
        )
        options = {"callback_type": "x", "restart": 2} if name == "gmres" else {}
        solve = getattr(module, name)
        x, info = solve(
            a, b, rtol=1e-3, M=m, callback=lambda x: iterates.append(x.copy()), **options
        )
        return info, calls, [*iterates, x]

    info, calls, iterates = run(ga, linalg, sparse.csc_array(matrix))
    _, their_calls, their_iterates = run(np, scipy.sparse.linalg, matrix)
    assert (info, calls) == (0, [ga.Array] * len(their_calls))
    for ours, theirs in zip(iterates, their_iterates, strict=True):
        assert_close(ours, theirs)


@pytest.mark.parametrize("kind", ["pr_norm", "legacy"])
def test_gmres_reports_its_residuals(kind):
    matrix, b = system("gmres")
    ours, theirs = [], []
    options = {"restart": 3, "maxiter": 5, "rtol": 1e-4, "callback_type": kind}
    info = linalg.gmres(matrix, b, callback=ours.append, **options)[1]
    assert info == scipy.sparse.linalg.gmres(matrix, b, callback=theirs.append, **options)[1]
    np.testing.assert_allclose(ours, theirs, by_precision(1e-9, 1e-2))
    with pytest.warns(DeprecationWarning, match="callback_type"):
        linalg.gmres(matrix, b, callback=ours.append)


def test_breakdowns():
    swap, singular = fitted([[0.0, 1], [1, 0]]), fitted([[1.0, 0], [0, 0]])
    for name in ("bicgstab", "gmres"):
        compare(name, swap, fitted([1.0, 0]))
        compare(name, singular, fitted([0.0, 1]))
    compare("bicgstab", swap, fitted([1e-17, 0]))


@pytest.mark.slow
@each_solver
def test_dense_and_integer_systems(name):
    matrix, b = np.array([[4, 1], [1, 3]]), np.array([1, 2])
    x, info = getattr(linalg, name)(matrix, b)
    assert info == 0
    assert_close(x, fitted(np.linalg.solve(matrix, b)))


@pytest.mark.slow
def test_cg_with_rows_that_are_split(each_kernel_family):
    """An arrow matrix, so that the carries have a share in the dot product."""
    size = 40_000
    arrow = scipy.sparse.lil_array((size, size), dtype=np.float32)
    arrow[-1] = arrow[0] = 2.0**-9
    matrix = (arrow + arrow.T + 2 * scipy.sparse.eye_array(size, dtype=np.float32)).tocsr()
    b = np.ones(size, np.float32)
    b[[0, -1]] = 100
    compare_to = scipy.sparse.linalg.cg(matrix.astype(float), b, maxiter=1)[0]
    np.testing.assert_allclose(np.asarray(linalg.cg(matrix, b, maxiter=1)[0]), compare_to, 1e-4)


@pytest.mark.parametrize("most_terms", [1, 1024])
def test_cg_over_several_groups(each_kernel_family, monkeypatch, most_terms):
    monkeypatch.setattr(cg_module, "MOST_TERMS", most_terms)
    size = 20_003
    matrix = scipy.sparse.diags_array(
        [-1, 4, -1], offsets=[-1, 0, 1], shape=(size, size), dtype="f"
    )
    compare("cg", matrix.tocsr(), whole(np.random.default_rng(0), size), rtol=1e-3)


@pytest.mark.slow
def test_complex_cg_in_both_forms(each_kernel_family):
    matrix, b = system("cg", "complex64")
    compare("cg", matrix, b, rtol=1e-3, M=scipy.sparse.diags_array(1 / matrix.diagonal()))


def cost_of_eight_steps(name):
    matrix, b = system(name)
    matrix = sparse.csr_array(
        matrix + scipy.sparse.diags_array(np.arange(SIZE, dtype=b.dtype) ** 3)
    )
    b, counts = resident(b), []
    for steps in (1, 9, 17):
        with ga.profile() as profile:
            assert getattr(linalg, name)(matrix, b, rtol=0, maxiter=steps)[1] == steps
        counts.append(np.array([profile.launches, profile.uploads, profile.downloads]))
    return (counts[2] - counts[1]).tolist()


def test_a_step_of_cg_is_three_launches():
    assert cost_of_eight_steps("cg") == [8 * 3 + 1, 0, 1]


def test_bicgstab_waits_once_in_eight_steps():
    assert cost_of_eight_steps("bicgstab")[1:] == [0, 1]


@each_solver
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": np.ones((2, 3), "f")}, "square"),
        ({"b": np.ones(3, "f")}, "incompatible"),
        ({"x0": np.ones((1, 2), "f")}, "incompatible"),
        ({"x0": "b"}, "'Mb'"),
        ({"M": np.ones((3, 3), "f")}, "and M"),
        ({"atol": None}, "atol"),
        ({"atol": -1}, "atol"),
    ],
)
def test_bad_arguments(name, changes, message):
    with pytest.raises(ValueError, match=message):
        getattr(linalg, name)(**{"A": np.eye(2, dtype="f"), "b": np.ones(2, "f"), **changes})


def operators(module, matrix):
    class ByMatmat(module.LinearOperator):
        def _matmat(self, X):
            return matrix @ X

        def _adjoint(self):
            return module.aslinearoperator(matrix).H

    def backward(x):
        return matrix.conj().T @ x

    yield module.aslinearoperator(matrix)
    yield module.LinearOperator(matrix.shape, matvec=lambda x: matrix @ x, rmatvec=backward)
    yield ByMatmat(matrix.dtype, matrix.shape)


@pytest.mark.parametrize("dtype", ["float32", pytest.param("complex64", marks=pytest.mark.slow)])
@pytest.mark.filterwarnings("ignore:Calling `matvec` on")  # SciPy's own, from 1.18 on.
def test_linear_operators(rng, dtype):
    dense, x = whole(rng, (3, 4), dtype), whole(rng, (4, 2), dtype)
    programs = [
        lambda a: a @ x,
        lambda a: a(x[:, 0]),
        lambda a: a.matvec(x[:, :1]),
        lambda a: a.rmatvec(x[:3, 0]),
        lambda a: a.rmatmat(x[:3]),
        lambda a: x[:3].T @ a,
        lambda a: (x[0, 0] * a - a / np.float32(2)).H @ x[:3],
        lambda a: ((a.T @ a) ** 2).T * x,
    ]
    theirs = scipy.sparse.linalg.aslinearoperator(dense)
    for ours in operators(linalg, sparse.csr_array(dense)):
        assert (ours.shape, ours.dtype) == (dense.shape, dtype)
        for program in programs:
            assert_same(program(ours), program(theirs))


def test_what_an_operator_refuses():
    operator = linalg.LinearOperator((2, 2), lambda x: x, dtype="f")
    with pytest.raises(ValueError, match="dimension mismatch"):
        operator @ ga.zeros(3)
    with pytest.raises(NotImplementedError, match="rmatvec"):
        operator.T @ ga.zeros(2)
    with pytest.raises(TypeError, match="not a linear operator"):
        linalg.aslinearoperator(len)
