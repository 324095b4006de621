"""Python's own functions and operators treat an array, or a 0-d result, as they treat NumPy's."""

import math
import operator
import pickle

import numpy as np
import pytest
from checks import assert_same, available

import gpuarr as ga


def assert_as_in_numpy(expression, values, dtype):
    actual, expected = (expression(xp.asarray(values, available(dtype))) for xp in (ga, np))
    assert (type(actual), actual) == (type(expected), expected)


@pytest.mark.parametrize("sequence", [[0], (1, 2), [[0]], [None], [], "ab", b"ab"])
@pytest.mark.parametrize("operation", [operator.mul, operator.imul])
def test_an_integer_result_repeats_a_sequence(sequence, operation):
    assert_as_in_numpy(lambda x: operation(sequence[:], x[0]), [3], "int32")
    assert_as_in_numpy(lambda x: x[0] * sequence, [3], "uint8")


def test_a_list_is_repeated_in_place_and_an_array_multiplies_it():
    items = same = [0]
    items *= ga.asarray([2], "int32")[0]
    assert same == [0, 0]
    assert_same([1, 2] * ga.asarray(2), [2, 4])


@pytest.mark.parametrize("dtype", ["int16", "float32", "bool"])
@pytest.mark.parametrize(
    "part", [lambda x: x, lambda x: x.T, lambda x: x[0, :1], lambda x: x[1, 0]]
)
def test_bytes(dtype, part):
    assert_as_in_numpy(lambda x: bytes(part(x)), [[1, 0], [3, 4]], dtype)


@pytest.mark.parametrize(
    ("value", "dtype"), [(2.675, "float64"), (2.675, "float32"), (2.5, "float16"), (125, "int32")]
)
@pytest.mark.parametrize("digits", [None, 0, 2, -1])
def test_round(value, dtype, digits):
    assert_as_in_numpy(lambda x: round(x[0], digits), [value], dtype)


@pytest.mark.parametrize("function", [math.floor, math.ceil, math.trunc])
@pytest.mark.parametrize(("value", "dtype"), [(-2.5, "float32"), (2**62 + 1, "int64")])
def test_rounding_to_an_integer_is_exact(function, value, dtype):
    assert function(ga.asarray([value], dtype)[0]) == function(value)


def test_format():
    assert_as_in_numpy(lambda x: f"{x[0]} {x[0]:.2f} {x}", [0.1, 2], "float32")
    with pytest.raises(TypeError, match="for a single value"):
        f"{ga.asarray([1, 2]):d}"


def test_divmod_lets_another_type_answer():
    class Other:
        def __rdivmod__(self, array):
            return "answered"

    assert divmod(ga.asarray([1, 2]), Other()) == "answered"


def test_a_scalar_is_a_key_and_an_array_is_not():
    labels = ga.asarray([3, 1, 3])
    assert set(labels) == {1, 3}
    assert {label: int(label) for label in labels}[3] == 3
    assert (3, 1) in {tuple(labels[:2])}
    nan = ga.asarray([np.nan], np.float32)[0]
    assert nan in {nan}
    for array in (labels, labels[:1], ga.zeros(())):
        with pytest.raises(TypeError, match="unhashable"):
            hash(array)


def test_a_single_result_has_the_methods_of_a_float():
    assert_as_in_numpy(lambda x: [each.is_integer() for each in x], [2, 0.1, np.inf], "float32")
    assert_as_in_numpy(lambda x: x[0].as_integer_ratio(), [0.1], "float32")
    assert ga.asarray(2**60 + 1).as_integer_ratio() == (2**60 + 1, 1)


def test_every_ufunc_is_pickled_by_name():
    for name in ga.__all__:
        if isinstance(getattr(np, name, None), np.ufunc):
            assert pickle.loads(pickle.dumps(getattr(ga, name))) is getattr(ga, name)
