import numpy as np
import pytest
from checks import assert_same
from products import whole_numbers

import gpuarr as ga


@pytest.mark.parametrize(
    ("name", "left", "right", "options"),
    [
        ("dot", (), (3,), {}),
        ("dot", (4,), (4,), {}),
        ("dot", (2, 3, 4), (4,), {}),
        ("dot", (2, 3, 4), (4, 5), {}),
        ("dot", (4,), (2, 4, 5), {}),
        ("dot", (2, 3, 4), (6, 4, 5), {}),
        ("outer", (2, 3), (4,), {}),
        ("outer", (), (0,), {}),
        ("vecdot", (4,), (4,), {}),
        ("vecdot", (2, 1, 4), (3, 4), {}),
        ("vecdot", (4, 3), (4,), {"axis": 0}),
        ("vecdot", (3, 0), (0,), {}),
        ("tensordot", (2, 3, 4), (3, 4, 5), {}),
        ("tensordot", (2, 3), (2, 3), {}),
        ("tensordot", (2, 3), (4,), {"axes": 0}),
        ("tensordot", (2, 3, 4), (4, 5, 2), {"axes": ([0, -1], [2, 0])}),
        ("tensordot", (2, 3), (2, 5), {"axes": (0, 0)}),
        ("tensordot", (2, 0), (0, 5), {"axes": 1}),
    ],
)
def test_same_as_numpy(rng, name, left, right, options):
    a, b = whole_numbers(rng, left), whole_numbers(rng, right)
    result = getattr(ga, name)(ga.asarray(a), ga.asarray(b), **options)
    assert_same(result, getattr(np, name)(a, b, **options))


@pytest.mark.parametrize("name", ["dot", "outer", "vecdot"])
def test_out(rng, name):
    a = whole_numbers(rng, (4, 4))
    expected = getattr(np, name)(a, a)
    out = ga.empty(expected.shape, "float32")
    assert getattr(ga, name)(a, a, out=out) is out
    assert_same(out, expected)


@pytest.mark.parametrize("dtype", ["complex64", "int8", "bool"])
def test_vecdot_conjugates_and_keeps_the_dtype(rng, dtype):
    a, b = whole_numbers(rng, (2, 6, 40), dtype)
    assert_same(np.vecdot(ga.asarray(a), ga.asarray(b)), np.vecdot(a, b))


def test_vecdot_adds_float16_up_in_float32():
    assert_same(ga.vecdot(np.float16([300, 300, 1]), np.float16([300, -300, 1])), np.float16(1))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("dot", {}, "do not match"),
        ("vecdot", {}, "lengths 3 and 1"),
        ("vecdot", {"axis": 2}, "out of bounds"),
        ("tensordot", {"axes": 1}, "shape-mismatch"),
        ("tensordot", {"axes": 3}, "cannot sum over 3 axes"),
        ("tensordot", {"axes": -1}, "cannot sum over -1 axes"),
        ("tensordot", {"axes": [0, 0, 0]}, "a pair"),
        ("tensordot", {"axes": ([0, 0], [0, 1])}, "repeated axis"),
    ],
)
def test_mismatched_axes(name, options, message):
    with pytest.raises(ValueError, match=message):
        getattr(ga, name)(ga.ones((2, 3)), ga.ones((2, 1)), **options)
