"""Every bool and integer loop against NumPy."""

import numpy as np
import pytest

import gpuarr as ga
from gpuarr._diagnostics.accuracy import apply_together

COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
FOR_BOOL = [
    *COMPARISONS,
    *("logical_and", "logical_or", "logical_xor", "logical_not", "isnan", "isinf", "isfinite"),
    *("add", "multiply", "absolute", "floor", "ceil", "trunc"),
    *("maximum", "minimum", "fmax", "fmin", "clip"),
    *("bitwise_and", "bitwise_or", "bitwise_xor", "invert"),
]
FOR_INTEGERS = [
    *FOR_BOOL,
    *("subtract", "negative", "positive", "conjugate", "sign", "square", "reciprocal"),
    *("floor_divide", "remainder", "fmod", "left_shift", "right_shift"),
]
INTEGERS = [np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)]


def edge_values(dtype, rng):
    if dtype.kind == "b":
        return np.array([False, True])
    info = np.iinfo(dtype)
    small = [0, 1, 2, 3, 5, 20, 125, info.bits - 1, info.bits, info.bits + 1, 32, 33, 64]
    wanted = [*small, *(-each for each in small), info.min, info.min + 1, info.max - 1, info.max]
    edges = np.array([each for each in wanted if info.min <= each <= info.max], dtype)
    return np.concatenate([edges, rng.integers(info.min, info.max, 8, dtype)])


def grid(*axes):
    return [each.ravel() for each in np.meshgrid(*axes)]


@pytest.mark.parametrize("dtype", [np.dtype(bool), *INTEGERS], ids=str)
def test_functions_match_numpy(dtype, rng):
    values = edge_values(dtype, rng)
    operands = {
        name: grid(*[values] * (3 if name == "clip" else getattr(np, name).nin))
        for name in (FOR_BOOL if dtype.kind == "b" else FOR_INTEGERS)
    }
    if dtype.kind != "b":
        operands["reciprocal"] = [values[values != 0]]  # 1 / 0 differs by platform.
    for name, got in apply_together(operands).items():
        with np.errstate(all="ignore"):
            want = getattr(np, name)(*operands[name])
        np.testing.assert_array_equal(got, want, err_msg=name, strict=True)
        assert got.tobytes() == want.tobytes(), f"{name}: a bool that is neither 0 nor 1"


def test_the_reciprocal_of_int8_in_a_kernel_of_its_own():
    x = np.int8([1, -1, 2, -2, 5, -128, 1, -1] * 2)
    np.testing.assert_array_equal(np.asarray(ga.reciprocal(x)), np.reciprocal(x), strict=True)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_powers_wrap_around(dtype, rng):
    values = edge_values(dtype, rng)
    base, exponent = grid(values, values[values >= 0])
    got = ga.power(ga.asarray(base), ga.asarray(exponent))
    np.testing.assert_array_equal(np.asarray(got), base**exponent, strict=True)


@pytest.mark.parametrize("dtypes", [("int64", "uint64"), ("uint64", "int64")], ids="-".join)
def test_int64_and_uint64_compare_exactly(dtypes, rng):
    axes = [edge_values(np.dtype(each), rng) for each in dtypes]
    near_limit = np.array([2**63 - 1, 2**63 - 2, 2**53 + 1])  # float64 confuses these.
    operands = grid(*(np.concatenate([x, near_limit.astype(x.dtype)]) for x in axes))
    for name, got in apply_together(dict.fromkeys(COMPARISONS, operands)).items():
        np.testing.assert_array_equal(got, getattr(np, name)(*operands), err_msg=name)
