"""Functions whose launches must not grow with the number of columns, keys or periods."""

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga


def launches_to_match(function, data):
    x = ga.asarray(data)
    with ga.profile() as profile:
        actual = function(x)
        np.asarray(actual)
    assert_same(actual, function(data))
    return profile.launches


def test_unique_slices(rng):
    images = np.zeros((12, 30, 40), np.uint8)
    images[:, ::7, -1] = rng.integers(0, 2, (4, 5))[rng.integers(0, 4, 12)]
    assert launches_to_match(lambda x: np.unique(x, axis=0), images) < 80


@pytest.mark.parametrize("dtype", ["float32", pytest.param("complex64", marks=pytest.mark.slow)])
def test_lexsort_of_many_keys(rng, dtype):
    # Most keys are ties, in which 0 equals -0 and NaN equals NaN.
    keys = rng.choice([0.0, -0.0], (1000, 2, 20)).astype(dtype)
    keys[::3] = np.nan
    keys[5::150] = rng.choice([1, 2, np.nan], (7, 2, 20))
    assert launches_to_match(np.lexsort, keys) < 120
    assert_same(ga.lexsort(list(keys[:160])), np.lexsort(keys[:160]))


@pytest.mark.parametrize("mode", ["wrap", "reflect", "symmetric"])
def test_a_border_of_many_periods(mode):
    assert launches_to_match(lambda x: np.pad(x, (10_000, 777), mode), np.int32([1, 2, 3])) < 12


@pytest.mark.parametrize("join", [np.concatenate, np.stack, np.hstack, np.dstack, np.column_stack])
def test_joining_the_rows_of_an_array(join):
    assert launches_to_match(join, np.arange(1800, dtype=np.int32).reshape(300, 2, 3)) <= 1


@pytest.mark.parametrize("initial", [{}, {"initial": 5}])
def test_a_reduction_in_order(rng, initial):
    data = rng.normal(size=(2000, 3)).astype(np.float32)
    assert launches_to_match(lambda x: np.subtract.reduce(x, **initial), data) < 6


def test_a_long_fold_refuses_a_negative_integer_exponent():
    assert_same(ga.power.reduce(np.int32([-2, 3] + [1] * 20)), np.int32(-8))
    with pytest.raises(ValueError, match="negative integer powers"):
        ga.power.reduce(np.int32([2] + [1] * 20 + [-1]))


def test_many_columns_are_gathered_along_the_rows_and_then_transposed(rng):
    data, columns = rng.normal(size=(600, 600)).astype(np.float32), rng.permutation(600)
    assert ga.asarray(data)[:, columns].strides == data[:, columns].strides
    assert launches_to_match(lambda x: x[:, columns], data) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.insert(x, np.arange(0, 3000, 2), -1),
        lambda x: np.delete(x, np.arange(0, 3000, 2)),
        lambda x: np.choose(x % 60, x.reshape(60, 50)[:, 0]),
        lambda x: np.resize(x[:2], 3000),
        lambda x: np.pad(x[:3], 3000, "reflect", reflect_type="odd"),
        lambda x: np.maximum.reduceat(x, np.arange(0, 3000, 2)),
    ],
)
def test_many_indices_or_repeats(function):
    assert launches_to_match(function, np.arange(3000, dtype=np.int32)) < 40
