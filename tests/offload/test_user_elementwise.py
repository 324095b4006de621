"""`elementwise`."""

import numpy as np
import pytest
from checks import assert_same, resident

import gpuarr as ga

square_plus = ga.elementwise("x, y", "x * x + y")
X = np.arange(12, dtype=np.float32).reshape(3, 4) / 7
Y = np.arange(4, dtype=np.int8)


def test_it_broadcasts_promotes_and_fuses(each_kernel_family):
    x, y = resident(X), resident(Y)
    with ga.profile() as counts:
        result = square_plus(x, y) * 2
        ga.evaluate(result)
    assert counts.launches == 1
    assert "{x * x + y}" in str(counts)
    assert_same(result, (X * X + Y) * 2)


def test_it_fuses_under_a_reduction():
    y = resident(Y)
    with ga.profile() as counts:
        largest = square_plus(y, 3).max()
    assert counts.launches == 1
    assert_same(largest, np.int8(12))


def test_out_may_be_an_operand():
    x = ga.asarray(X)
    assert square_plus(x, 1.5, out=x) is x
    assert_same(x, X * X + 1.5)
    with pytest.raises(TypeError, match="Cannot cast the result"):
        square_plus(x, 1.5, out=ga.empty(X.shape, np.int32))


def test_functions_and_dtypes_share_a_kernel_whatever_their_names():
    clash = ga.elementwise("RANK, float move, int in", "(T)(RANK + move) * in; // ANY")
    is_odd = ga.elementwise("n", "n & 256", returns=bool)
    n = np.arange(0, 1024, 200, dtype=np.int32)
    result = clash(n, 0.5, 2) + clash(n.astype(np.float32), 0.5, 2) + is_odd(n)
    np.testing.assert_array_equal(result, 4 * n + 1 + (n & 256 > 0))


@pytest.mark.parametrize(
    ("parameters", "operands", "expected"),
    [
        ("bool a, b", (True, X), X),
        ("long a, b", (3, X), 3 * X),
        ("a, int b", (Y, 1000), Y * np.int32(1000)),
        ("a, uchar b", (np.int8(2), 100), np.uint8(200)),
    ],
)
def test_the_default_result_is_as_wide_as_any_parameter(parameters, operands, expected):
    assert_same(ga.elementwise(parameters, "a * b")(*operands), expected)


def test_every_path_must_return():
    with pytest.raises(ValueError, match="needs a `return`"):
        ga.elementwise("x", "x *= 2; x + 1")
    incomplete = ga.elementwise("x", "if (x > 1) return x;")
    if ga.current_device().vendor == "nvidia":  # Its compiler does not report this.
        assert_same(incomplete(X), np.where(X > 1, X, np.nan))
    else:
        with pytest.raises(ga.BuildError, match="non-void"):
            incomplete(X)
    clipped = ga.elementwise("x", "int unused; x == 2; if (x > 1) return 1; else { return x; }")
    assert_same(clipped(X), np.minimum(X, 1))


def test_a_missing_return_that_the_compiler_overlooks_gives_nan(monkeypatch):
    monkeypatch.setattr("gpuarr._kernels.user_function.check_builds", lambda *arguments: None)
    assert_same(ga.elementwise("x", "if (x > 2) return x;")(X), np.where(X > 2, X, np.nan))


def test_statements_and_complex_numbers():
    steps = ga.elementwise(
        "float2 c, int limit",
        """
        float2 z = 0;
        int n = 0;
        for (; n < limit && dot(z, z) <= 4; n++)
            z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        return n;
        """,
        returns=np.int32,
    )
    assert_same(steps(np.array([0, 1, 3j], np.complex64), 50), np.array([50, 3, 1], np.int32))


def test_a_float16_result_is_rounded_before_the_next_step():
    x = X.astype(np.float16)
    wide = x.astype(np.float32)
    expected = (wide * wide + wide).astype(np.float16).astype(np.float32)
    assert_same(square_plus(x, x).astype(np.float32), expected)


@pytest.mark.parametrize("expression", ["x +* 2", "y", "float f(float); return f(x);"])
def test_an_error_comes_at_the_call_and_harms_nothing(expression):
    broken, x = ga.elementwise("x", expression), ga.asarray(X)
    for out in (None, x):
        with pytest.raises(ga.BuildError) as caught:
            broken(x, out=out)
        assert repr(expression) in str(caught.value)
        assert "float32" in str(caught.value)
    ga.synchronize()  # The traceback still holds the call's variables.
    assert_same(x, X)


def test_an_error_names_the_line():
    with pytest.raises(ga.BuildError, match="<expression>:2:"):
        ga.elementwise("x", "T y = x;\nreturn z;")(X)


@pytest.mark.parametrize("parameters", ["", "x, x", "x y", "float *x", "int", "1x"])
def test_wrong_parameters(parameters):
    with pytest.raises(ValueError, match="name with an optional type"):
        ga.elementwise(parameters, "1")


def test_wrong_calls(masked):
    with pytest.raises(ValueError, match="preprocessor"):
        ga.elementwise("x", "#define RANK 1\nreturn x;")
    with pytest.raises(TypeError, match="takes 2 operands"):
        square_plus(X)
    with pytest.raises(TypeError, match="no complex arithmetic"):
        square_plus(X, 1j)
    with pytest.raises(TypeError, match="Cannot cast the operand `n`"):
        ga.elementwise("x, int n", "x * n")(X, 1.5)
    with pytest.raises(OverflowError):
        square_plus(Y, 300)
    with masked(has_float64=False), pytest.raises(TypeError, match="has no float64"):
        ga.elementwise("double x", "x")(X)
