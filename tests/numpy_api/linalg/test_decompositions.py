"""QR, singular values, eigenvalues, and what is built on them."""

import numpy as np
import pytest
from checks import assert_same, fitted, resident
from matrices import adjoint, assert_close, assert_matches, definite, normal, slow, well_conditioned

import gpuarr as ga
from gpuarr._numpy.linalg import orthogonal

DTYPES = ["float32", pytest.param("complex128", marks=slow)]


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr(orthogonal, "_LARGE", 1)


def assert_orthonormal(columns):
    identity = np.eye(columns.shape[-1])
    assert np.abs(adjoint(columns) @ columns - identity).max() < 1e-5


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
@pytest.mark.parametrize("shape", [(4, 4), (2, 7, 3), (3, 7)])
def test_small_decompositions_are_lapacks(rng, shape, dtype):
    a = normal(rng, shape, dtype)
    for mode in ("reduced", "complete", "r"):
        assert_matches("qr", a, mode=mode, roundings=0)
    for options in ({}, {"full_matrices": False}, {"compute_uv": False}):
        assert_matches("svd", a, **options, roundings=0)
    assert_matches("svdvals", a, roundings=0)


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_hermitian_matrices(rng, dtype):
    a = normal(rng, (2, 4, 4), dtype)  # The two triangles differ.
    for name in ("eigh", "eigvalsh"):
        assert_matches(name, a, roundings=0)
        assert_matches(name, a, UPLO="u", roundings=0)
    assert_matches("svd", a, hermitian=True, roundings=0)


def test_eigenvalues_are_always_complex(rng):
    assert_matches("eig", np.float32([[0, -1], [1, 0]]))
    a = definite(rng, (2, 3, 3))
    values, vectors = np.linalg.eig(a)
    assert_same(ga.linalg.eig(a).eigenvectors, vectors.astype("complex64"))
    assert_close(ga.linalg.eigvals(a), values.astype("complex64"))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(40, 5), (5, 40), (2, 40, 5)])
def test_large_decompositions(all_are_large, rng, shape, dtype):
    a = normal(rng, shape, dtype)
    for mode in ("reduced", "complete"):
        q, r = map(np.asarray, ga.linalg.qr(a, mode))
        assert (q.shape, r.shape) == tuple(each.shape for each in np.linalg.qr(a, mode))
        assert_orthonormal(q)
        np.testing.assert_allclose(q @ np.triu(r), a, atol=1e-5)
    np.testing.assert_allclose(np.abs(ga.linalg.qr(a, "r")), abs(np.linalg.qr(a, "r")), atol=1e-5)
    for is_full in (False, True):
        result, expected = ga.linalg.svd(a, is_full), np.linalg.svd(a, is_full)
        u, s, vh = map(np.asarray, result)
        assert (u.shape, vh.shape) == (expected.U.shape, expected.Vh.shape)
        assert_close(result.S, expected.S)
        assert_orthonormal(u)
        assert_orthonormal(adjoint(vh))
        np.testing.assert_allclose(u[..., :5] * s[..., None, :] @ vh[..., :5, :], a, atol=1e-5)
    assert_matches("svdvals", a)


@pytest.mark.parametrize("dtype", DTYPES)
def test_rank_and_pseudo_inverse(rng, dtype):
    a = well_conditioned(rng, (3, 6, 4), dtype)
    assert_matches("pinv", a)
    a[1, :, 0], a[2] = a[1, :, 1], 0
    assert_same(ga.linalg.matrix_rank(a), np.int64([4, 3, 0]))
    for options in ({"rtol": None}, {"rcond": 0.7}, {"rtol": np.float32([0.7, 1e-3, 0])}):
        assert_matches("pinv", a, **options)
    for options in ({"tol": 1.4}, {"rtol": np.float32([0.7, 1e-3, 0])}):
        assert_matches("matrix_rank", a, **options)
    square = np.tril(definite(rng, (3, 4, 4), dtype))
    assert_matches("pinv", square, hermitian=True)
    assert_matches("matrix_rank", square, hermitian=True, tol=2)


def test_the_rank_of_a_vector():
    assert_same(ga.linalg.matrix_rank(np.float32([0, 2])), np.int64(1))
    assert_same(ga.linalg.matrix_rank(np.float32([0, 0])), np.int64(0))


@pytest.mark.parametrize("dtype", DTYPES)
def test_least_squares(rng, dtype):
    for rows, columns in [(9, 4), (4, 4), (4, 9)]:
        a = well_conditioned(rng, (rows, columns), dtype)
        assert_matches("lstsq", a, normal(rng, (rows,), dtype))
        assert_matches("lstsq", a, normal(rng, (rows, 2), dtype), rcond=0.8)
        assert_matches("lstsq", a, normal(rng, (rows, 2), dtype), rcond=-1)


def test_least_squares_with_tiny_singular_values():
    """The reciprocal of the smaller one overflows."""
    if not ga.current_device()._capabilities.has_denormals:
        pytest.skip("needs subnormal numbers")
    a = fitted(np.diag([16, 1 / 16]))
    a *= np.finfo(a.dtype).smallest_normal
    assert_close(ga.linalg.lstsq(a, a)[0], np.eye(2))


@slow
@pytest.mark.parametrize("has_float64", [True, False])
def test_dependent_columns_get_the_shortest_solution(monkeypatch, all_are_large, rng, has_float64):
    """As with an intercept beside one-hot columns. Rounding must not pass for a singular value."""
    a = np.column_stack([np.eye(3)[rng.integers(3, size=900)], np.ones(900)]).astype("f")
    if not has_float64:  # A masked device would build every kernel again.
        monkeypatch.setattr(ga.Device, "has_float64", False)
    assert_matches("lstsq", a, normal(rng, (900,)), roundings=300)
    assert_close(ga.linalg.pinv(a), np.linalg.pinv(a, 1e-6), 100)
    assert int(ga.linalg.matrix_rank(a)) == 3


def test_the_profile_counts_the_trips_to_the_host(rng):
    a = resident(definite(rng, (10, 6, 6)))
    with ga.profile() as profile:
        values, vectors = ga.linalg.eigh(a)
        ga.evaluate(values + 1, vectors + 1)
    assert (profile.downloads, profile.bytes_downloaded) == (1, a.nbytes)
    assert (profile.uploads, profile.bytes_uploaded) == (2, values.nbytes + vectors.nbytes)


@slow
def test_a_tall_matrix_stays_on_the_device(rng):
    a = resident(normal(rng, (20_000, 8)))
    with ga.profile() as profile:
        ga.evaluate(*ga.linalg.svd(a, full_matrices=False))
    assert 0 < profile.bytes_downloaded + profile.bytes_uploaded < a.nbytes / 10


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda a: ga.linalg.qr(a, "thin"), ValueError, "mode must be one of 'reduced'"),
        (lambda a: ga.linalg.eigh(a, "both"), ValueError, "UPLO must be"),
        (lambda a: ga.linalg.pinv(a, 0.1, rtol=0.1), ValueError, "can't be both"),
        (lambda a: ga.linalg.matrix_rank(a, 0.1, rtol=0.1), ValueError, "can't be both"),
        (lambda a: ga.linalg.lstsq(a, a[:2]), np.linalg.LinAlgError, "a has 3 rows, but b has 2"),
        (lambda a: ga.linalg.lstsq(a[None], a), np.linalg.LinAlgError, "one matrix"),
        (lambda a: ga.linalg.eig(a * np.nan), np.linalg.LinAlgError, "infs or NaNs"),
        (lambda a: ga.linalg.svd(a * np.nan), np.linalg.LinAlgError, "did not converge"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call(np.ones((3, 3), "f"))
