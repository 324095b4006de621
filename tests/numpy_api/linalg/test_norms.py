"""Norms and condition numbers."""

import numpy as np
import pytest
from checks import assert_same, resident
from matrices import assert_close, assert_matches, normal, slow, well_conditioned

import gpuarr as ga

MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]


@pytest.mark.parametrize(
    ("order", "dtype"),
    [
        *((order, "float32") for order in (0, 1, 2, 3.5, -1, np.inf, -np.inf)),
        *(pytest.param(order, "complex64", marks=slow) for order in (1, 2)),
    ],
)
def test_vector_norms(rng, order, dtype):
    x = normal(rng, (4, 5), dtype)
    x[1, 2], x[2, 0], x[3, 4] = 0, np.inf, np.nan
    with np.errstate(all="ignore"):
        assert_matches("vector_norm", x, axis=1, ord=order)
        assert_matches("norm", x, axis=-1, ord=order, keepdims=True)


@pytest.mark.parametrize("order", MATRIX_ORDERS)
def test_matrix_norms(rng, order):
    a = well_conditioned(rng, (3, 4, 5))
    assert_matches("matrix_norm", a, ord=order)
    assert_matches("norm", a, ord=order, axis=(2, 1), keepdims=True)


def test_axes(rng):
    x = normal(rng, (3, 4, 5))
    assert_matches("norm", x)
    assert_matches("norm", x, keepdims=True)
    assert_matches("norm", x[0], ord=2)
    assert_matches("norm", x[0, 0], ord=2)
    assert_matches("vector_norm", x, axis=(2, 0), keepdims=True)
    assert_matches("vector_norm", x[0, 0, 0])
    assert_matches("norm", x[:0], axis=0, ord=1)
    assert_same(ga.linalg.norm(x[0, 0, :0], np.inf), np.float32(0))
    assert_close(ga.linalg.norm(x[0], " FRO "), np.linalg.norm(x[0]))


@slow
def test_narrow_dtypes_do_not_overflow():
    assert_matches("norm", np.int8([-128, 127]))
    assert_same(ga.linalg.norm(np.float16([3000, 4000])), np.float16(5000))


@pytest.mark.usefixtures("compiled")
def test_the_norm_of_an_expression_is_one_pass(rng):
    x, y = resident(normal(rng, (100,))), resident(normal(rng, (100,)))
    with ga.profile() as profile:
        ga.linalg.norm(x - y)
    assert (profile.launches, profile.downloads) == (1, 0)


@pytest.mark.parametrize("order", [None, -2, 1])
def test_condition_numbers(rng, order):
    a = well_conditioned(rng, (3, 4, 4))
    a[1] = 0
    assert_matches("cond", a, p=order)


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((3,), {"ord": "fro"}, "for vectors"),
        ((3, 3), {"ord": 3}, "for matrices"),
        ((3, 3, 3), {"ord": 2}, "Improper number of dimensions"),
        ((3, 3), {"axis": (0, -2)}, "repeated axis"),
        ((3, 3), {"axis": 2}, "out of bounds"),
        ((0,), {"ord": -np.inf}, "zero-size"),
    ],
)
def test_bad_input(shape, options, message):
    with pytest.raises(ValueError, match=message):
        ga.linalg.norm(np.ones(shape, "f"), **options)
