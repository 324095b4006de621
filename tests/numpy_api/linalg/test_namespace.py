"""The rules that all of `linalg` shares, and its products."""

import numpy as np
import pytest
from checks import assert_same
from matrices import assert_close, assert_matches, normal, slow, well_conditioned

import gpuarr as ga
from gpuarr._numpy.linalg.products import _cheapest_order

OF_SQUARES = ["cholesky", "det", "eigh", "eigvalsh", "inv", "slogdet"]
OF_MATRICES = ["pinv", "qr", "svd", "svdvals"]


def test_it_has_numpys_names():
    lacking = set(np.linalg.__all__) - set(ga.linalg.__all__)
    assert lacking == set()


@pytest.mark.parametrize("name", OF_SQUARES + OF_MATRICES)
def test_empty_matrices_and_stacks(name):
    for shape in [(0, 0), (2, 0, 0), (0, 3, 3)] + [(3, 0), (0, 3)] * (name in OF_MATRICES):
        assert_matches(name, np.ones(shape, "f"))


def test_empty_systems():
    for a, b in [((0, 0), (0,)), ((0, 3, 3), (3,)), ((3, 3), (0, 3, 2)), ((2, 0, 0), (0, 2))]:
        assert_matches("solve", np.ones(a, "f"), np.ones(b, "f"))
    assert_matches("solve", np.eye(3, dtype="f"), np.ones((2, 3, 0), "f"))
    for a, b in [((0, 3), (0,)), ((0, 0), (0, 2)), ((3, 0), (3, 0))]:
        assert_matches("lstsq", np.ones(a, "f"), np.ones(b, "f"))
    assert_same(ga.linalg.matrix_rank(np.ones((2, 0, 3), "f")), np.int64([0, 0]))


@slow
@pytest.mark.parametrize("name", OF_SQUARES + OF_MATRICES)
def test_integers_count_as_float64(name):
    assert_matches(name, np.int8([[4, 1], [1, 3]]))


def test_dtypes_are_promoted_together():
    assert_matches("solve", np.float32([[4, 1], [1, 3]]), np.complex64([1j, 2]))
    assert_matches("solve", np.float32([[4, 1], [1, 3]]), np.int8([1, 2]))


@slow
def test_results_stay_on_the_operands_device(masked):
    device = masked(has_float64=False)
    a = ga.asarray([[4, 1], [1, 3]], device=device)
    results = [ga.linalg.solve(a, [1, 2]), *ga.linalg.eigh(a), ga.linalg.pinv(a, rtol=[0.1])]
    assert {(each.device, each.dtype) for each in results} == {(device, np.dtype("f"))}
    assert ga.linalg.matrix_power(a, 0).device is device


@pytest.mark.parametrize("name", [*OF_SQUARES, *OF_MATRICES, "eig", "eigvals", "cond"])
def test_bad_operands(name):
    function = getattr(ga.linalg, name)
    with pytest.raises(np.linalg.LinAlgError, match="at least two-dimensional"):
        function(ga.ones(3))
    with pytest.raises(TypeError, match="float16 is unsupported"):
        function(ga.ones((2, 2), "float16"))
    if name in OF_SQUARES:
        with pytest.raises(np.linalg.LinAlgError, match="must be square"):
            function(ga.ones((2, 3)))


def test_products_and_diagonals(rng):
    a, b = normal(rng, (2, 3, 4)), normal(rng, (3, 1))
    assert_matches("diagonal", a, offset=1)
    assert_matches("trace", a, offset=-1)
    assert_matches("matrix_transpose", a)
    assert_matches("cross", a, b, axis=-2)
    assert_matches("cross", b[:, 0], a[0, :, 0])
    assert_matches("outer", b[:, 0], a[0, 0])
    with pytest.raises(ValueError, match="one-dimensional"):
        ga.linalg.outer(b, b)
    with pytest.raises(ValueError, match="length 3, not 4 and 1"):
        ga.linalg.cross(a, b)


def test_matrix_power(rng):
    a = well_conditioned(rng, (2, 3, 3))
    for exponent in (0, 1, 2, 5, 6, -3):
        assert_matches("matrix_power", a, n=exponent)
    with pytest.raises(TypeError, match="integer"):
        ga.linalg.matrix_power(a, 0.5)


def test_multi_dot(rng):
    for shapes in ([(2, 3), (3, 4)], [(5,), (5, 2), (2, 6), (6,)], [(6, 2), (2, 6), (6, 3)]):
        factors = [normal(rng, shape) for shape in shapes]
        actual = np.linalg.multi_dot([ga.asarray(each) for each in factors])
        assert_close(actual, np.linalg.multi_dot(factors))
    assert _cheapest_order([100, 100, 100, 1]) == (0, (1, 2))
    assert _cheapest_order([50, 50, 2, 50, 50]) == ((0, 1), (2, 3))
    with pytest.raises(np.linalg.LinAlgError, match="only the first and the last"):
        ga.linalg.multi_dot([ga.ones(3)] * 3)
