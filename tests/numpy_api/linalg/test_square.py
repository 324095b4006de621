"""solve, inv, det, slogdet and cholesky."""

import numpy as np
import pytest
from checks import assert_same, new_programs, resident
from matrices import assert_close, assert_matches, definite, normal, slow, well_conditioned

import gpuarr as ga
from gpuarr._kernels import watchdog
from gpuarr._numpy.linalg import stacks
from gpuarr.linalg import LinAlgError

SHAPES = [(1, 1), (2, 2), (70, 3, 3), (2, 3, 7, 7), (3, 37, 37)]
with_families_and_dtypes = pytest.mark.parametrize(
    ("each_kernel_family", "dtype"),
    [
        ("cpu_kernels", "float32"),
        ("cpu_kernels", "complex64"),
        ("gpu_kernels", "float32"),
        pytest.param("cpu_kernels", "float64", marks=slow),
        pytest.param("gpu_kernels", "complex128", marks=slow),
    ],
    indirect=["each_kernel_family"],
)


@pytest.fixture
def blocked(monkeypatch):
    """Small matrices take the path of the large ones."""
    monkeypatch.setattr(stacks, "are_small", lambda matrices: False)


def check_all(rng, shape, dtype):
    """The error of an elimination grows with the size, as in single-precision LAPACK."""
    a, roundings = well_conditioned(rng, shape, dtype), max(30, shape[-1])
    assert_matches("solve", a, normal(rng, (*shape[:-1], 3), dtype), roundings=roundings)
    assert_matches("inv", a, roundings=roundings)
    assert_matches("cholesky", definite(rng, shape, dtype))
    sign, logarithm = ga.linalg.slogdet(a)
    assert_close(sign, np.linalg.slogdet(a).sign, roundings)
    assert_close(logarithm, np.linalg.slogdet(a).logabsdet)
    a /= 1.5  # This keeps the determinant in range.
    assert_matches("det", a, roundings=3 * roundings)


@with_families_and_dtypes
def test_stacks_match_numpy(each_kernel_family, rng, dtype):
    for shape in SHAPES:
        check_all(rng, shape, dtype)


@slow
@pytest.mark.parametrize("shape", [(2, 128, 128), (4, 150, 150), (260, 260)])
def test_both_sides_of_the_limit_of_the_stack_kernels(rng, shape):
    check_all(rng, shape, "float32")


def test_a_watchdog_cuts_the_launches(masked, monkeypatch, rng):
    a = definite(rng, (70, 7, 7))
    with masked(cpu_kernels=False):
        whole = ga.linalg.inv(a), ga.linalg.cholesky(a)
        monkeypatch.setattr(watchdog, "applies", lambda device: True)
        monkeypatch.setattr(watchdog, "CYCLES", 1)
        with ga.profile() as profile:
            sliced = ga.linalg.inv(a), ga.linalg.cholesky(a)
    assert profile.launches >= 3 * 5
    for pair in zip(sliced, whole, strict=True):
        assert_same(*pair)


def test_a_stack_of_large_matrices(blocked, rng):
    check_all(rng, (2, 5, 5), "float32")


def test_many_right_sides(each_kernel_family, rng):
    assert_matches("solve", well_conditioned(rng, (2, 5, 5)), normal(rng, (2, 5, 300)))


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((4, 4), (4,)),
        ((4, 4, 4), (4,)),
        ((4, 4, 4), (4, 4)),
        ((4, 4), (5, 4, 2)),
        ((1, 1, 4, 4), (5, 4, 2)),
        ((2, 1, 4, 4), (3, 4, 2)),
    ],
)
def test_solve_broadcasts(rng, a_shape, b_shape):
    assert_matches("solve", well_conditioned(rng, a_shape), normal(rng, b_shape))


def test_views_are_read_and_left_alone(rng):
    a, b = well_conditioned(rng, (6, 4, 4)), normal(rng, (3, 9, 4))
    x, y = resident(a), resident(b)
    actual = ga.linalg.solve(x[::2].mT, y[::-1, 1::3].mT)
    assert_close(actual, np.linalg.solve(a[::2].mT, b[::-1, 1::3].mT))
    assert_close(ga.linalg.inv(x), np.linalg.inv(a))
    assert_same(x, a)
    assert_same(y, b)


def test_a_tiny_leading_element_is_not_the_pivot():
    a = np.float32([[1e-20, 1], [1, 1]])
    assert_same(ga.linalg.solve(a, np.float32([1, 2])), np.float32([1, 1]))


@with_families_and_dtypes
def test_equal_rows_are_singular(each_kernel_family, rng, dtype):
    a = normal(rng, (70, 3, 3), dtype)
    a[41:, 2] = a[41:, 0]
    with pytest.raises(LinAlgError, match=r"Singular matrix at \[41\] in the stack"):
        ga.linalg.inv(a)
    sign, logarithm = ga.linalg.slogdet(a[41:])
    assert_same(sign, np.zeros(29, dtype))
    assert_same(logarithm, np.full(29, -np.inf, a.real.dtype))
    assert_same(ga.linalg.det(a[41:]), np.zeros(29, dtype))


@with_families_and_dtypes
def test_singular_integer_matrices_are_recognised(each_kernel_family, rng, dtype):
    """Rounding leaves a tiny pivot in about one of five."""
    real, imaginary = rng.integers(-4, 5, (2, 2000, 3, 3))
    a = real + 1j * imaginary if np.dtype(dtype).kind == "c" else real
    a[::2, 2] = a[::2, 0] - a[::2, 1]
    a[0] = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    exact = (a[:, 0] * np.cross(a[:, 1], a[:, 2])).sum(-1)
    np.testing.assert_array_equal(np.asarray(ga.linalg.det(a.astype(dtype))) == 0, exact == 0)
    with pytest.raises(LinAlgError, match=r"Singular matrix at \[0\]"):
        ga.linalg.inv(a.astype(dtype))


def test_a_small_determinant_alone_is_not_singular():
    """The last has determinant 1, but its pivots multiply to less than a half in float32."""
    for a in (np.eye(3) / 8, [[1, 1], [1, 1.25]], [[3656, 3411], [1925, 1796]]):
        assert np.asarray(ga.linalg.det(np.float32(a))) != 0


@pytest.mark.parametrize("is_blocked", [False, True])
def test_failures_raise_numpys_error(request, is_blocked):
    if is_blocked:
        request.getfixturevalue("blocked")
    singular = np.float32([[1, 2], [2, 4]])
    assert LinAlgError is np.linalg.LinAlgError
    for b in (singular, singular[:, :0]):
        with pytest.raises(LinAlgError, match=r"^Singular matrix$"):
            ga.linalg.solve(singular, b)
    assert_matches("slogdet", singular)
    for indefinite in (singular, -np.eye(2, dtype="f"), np.stack([np.eye(2, dtype="f"), singular])):
        with pytest.raises(LinAlgError, match="not positive definite"):
            ga.linalg.cholesky(indefinite)


def test_a_nan_stays_in_its_matrix(each_kernel_family, rng):
    a = well_conditioned(rng, (3, 2, 2))
    a[1] = [[0, 1], [np.nan, 1]]
    for name in ("inv", "det"):
        result = np.asarray(getattr(ga.linalg, name)(a))
        assert np.isnan(result[1]).all()
        np.testing.assert_allclose(result[::2], getattr(np.linalg, name)(a[::2]), atol=1e-5)


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_a_determinant_overflows_only_at_the_end(dtype):
    assert_matches("det", np.diag([1e30, -1e30, 1e30, 1e-30, 1e-30, 3e-30]).astype(dtype))
    for scale in (1e30, -1e-30):
        assert_matches("slogdet", np.eye(5, dtype=dtype) * scale)
    assert np.asarray(ga.linalg.det(np.eye(5, dtype=dtype) * 1e30)) == np.inf
    assert_same(ga.linalg.det(np.array([[0, 2], [3, 1]], dtype)), np.array(-6, dtype))


def test_a_complex_pivot_may_be_as_large_as_the_dtype_allows():
    assert_matches("solve", np.complex64([[3e38 + 3e38j]]), np.complex64([3e38]))


@pytest.mark.parametrize("upper", [False, True])
def test_cholesky_reads_one_triangle(rng, upper):
    a = definite(rng, (3, 5, 5), "complex64")
    is_unread = np.tri(5, k=-1, dtype=bool)
    spoiled = np.where(is_unread if upper else is_unread.T, np.complex64(np.nan), a)
    assert_close(ga.linalg.cholesky(spoiled, upper=upper), np.linalg.cholesky(a, upper=upper))


@pytest.mark.usefixtures("compiled")
def test_a_stack_takes_a_few_launches_and_no_new_kernel(each_kernel_family, rng):
    ga.linalg.solve(resident(definite(rng, (5, 4, 4))), resident(normal(rng, (5, 4, 1))))
    a, b = resident(definite(rng, (9, 20, 20))), resident(normal(rng, (9, 20, 2)))
    with ga.profile() as profile:
        ga.evaluate(ga.linalg.solve(a, b))
    assert (profile.launches, new_programs(profile)) == (4, 0)
    assert (profile.uploads, profile.downloads, profile.bytes_downloaded) == (0, 1, 1)
    with ga.profile() as profile:
        ga.evaluate(ga.linalg.det(a))
    assert (profile.launches, profile.uploads, profile.downloads) == (3, 0, 0)


def test_wrong_shapes_are_explained():
    with pytest.raises(ValueError, match=r"pass b\[\.\.\., None\]"):
        ga.linalg.solve(ga.ones((5, 3, 3)), ga.ones((5, 3)))
    with pytest.raises(ValueError, match="must have shape"):
        ga.linalg.solve(ga.ones((1, 1)), 1.0)
    with pytest.raises(ValueError, match="broadcast"):
        ga.linalg.solve(ga.ones((5, 3, 3)), ga.ones((4, 3, 1)))
