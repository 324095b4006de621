"""NumPy's own functions, given device arrays."""

import inspect
import warnings

import numpy as np
import pytest
from checks import assert_same, available, resident

import gpuarr as ga
from gpuarr._interop import numpy_dispatch

GRID = np.arange(12.0).reshape(3, 4)

CALLS = {
    "ufunc": lambda x: np.add(x, 1),
    "ufunc with casting": lambda x: np.add(x, 0.5, out=np.zeros_like(x, int), casting="unsafe"),
    "reduce": lambda x: np.add.reduce(x, axis=1, initial=2),
    "accumulate": lambda x: np.add.accumulate(x, 1),
    "outer": lambda x: np.add.outer(x[0], GRID[1]),
    "matmul": lambda x: GRID.T @ x,
    "positions": lambda x: np.sum(x, 1, None, None, True),
    "NumPy's keywords": lambda x: np.sum(a=x, axis=1),
    "renamed second argument": lambda x: np.tile(A=x, reps=2),
    "renamed bounds": lambda x: np.clip(x, a_min=2, a_max=5),
    "a default that we lack": lambda x: np.zeros_like(x, subok=True),
    "a sequence": lambda x: np.concatenate([GRID, x], axis=1),
    "any number of arguments": lambda x: np.gradient(x, 2.0, axis=0),
    "any keywords": lambda x: np.pad(x, 1, constant_values=3),
    "where": lambda x: np.where(x > 3, x, 0),
    "where alone": lambda x: np.where(x > 3)[1],
    "a submodule": lambda x: np.lib.stride_tricks.sliding_window_view(x, 2, axis=0),
    "like": lambda x: np.ones((2, 2), like=x),
    "eye like": lambda x: np.eye(2, 3, like=x),
    "emath": lambda x: np.emath.sqrt(-x * 0 - 4),
    "arange like": lambda x: np.arange(4.0, like=x),
    "arange with a dtype by position": lambda x: np.arange(0, 4, 1, np.float32, like=x),
    "asarray like": lambda x: np.asarray([1.0], like=x),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_result_is_on_the_device(name):
    assert_same(CALLS[name](ga.array(GRID)), CALLS[name](GRID))


@pytest.mark.usefixtures("compiled")
def test_nothing_is_downloaded():
    x = resident(GRID)
    with ga.profile() as profile:
        np.sum(np.add(np.reshape(x, -1), 1))
        assert (np.shape(x), np.result_type(x, 1j)) == ((3, 4), available(complex))
    assert (profile.launches, profile.downloads) == (1, 0)


def test_like_chooses_the_device(masked):
    other = masked(has_float64=False)
    like = ga.zeros(1, device=other)
    for create in (np.zeros, np.eye, np.tri):
        assert create(2, like=like).device is other


def test_a_numpy_array_can_be_the_output():
    out = np.zeros(3)
    assert np.sum(ga.array(GRID), axis=1, out=out) is out
    np.testing.assert_array_equal(out, GRID.sum(1))
    np.copyto(out, ga.ones(3), where=[True, False, True])
    np.testing.assert_array_equal(out, [1, 22, 1])


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda x: np.datetime_as_string(x), "numpy.datetime_as_string"),
        (lambda x: np.isnat(x), "numpy.isnat"),
    ],
)
def test_what_we_lack_is_named_with_the_way_round(call, name):
    with pytest.raises(TypeError, match=rf"{name}\. .*np\.asarray\(x\)"):
        call(ga.array(GRID))


def test_another_library_gets_its_turn():
    class Other:
        def __array_function__(self, *arguments):
            return "other"

        __array_ufunc__ = __array_function__

    x = ga.array(GRID)
    assert np.concatenate([x, Other()]) == np.add(x, Other()) == "other"


def test_numpys_assertions_and_text_output(tmp_path):
    x = ga.array(GRID)
    for check in (np.testing.assert_allclose, np.testing.assert_array_equal):
        check(x, GRID)
        check(GRID, x)
        check(x[1, 1], 5)
        with pytest.raises(AssertionError, match="Mismatched elements"):
            check(x, x + 1)
    assert np.array2string(x) == np.array2string(GRID)
    np.savetxt(tmp_path / "x.txt", x)
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "x.txt"), GRID)


def test_every_required_argument_of_numpy_has_a_place_in_ours():
    shared = [name for name in ga.__all__ if type(getattr(np, name, None)) is type(np.sum)]
    assert len(shared) > 100
    for name in shared:
        counterpart = numpy_dispatch._counterpart(getattr(np, name))
        if counterpart.positions:
            theirs = inspect.signature(getattr(np, name)).parameters
            named = {k: k for k in counterpart.positions if theirs[k].default is theirs[k].empty}
            arguments, options = counterpart.translate((), named)
            inspect.signature(counterpart.function).bind_partial(*arguments, **options)


def test_a_mask_keeps_other_elements_of_a_numpy_output_unwritten(masked):
    """They are not sent through the device, where this one would be narrowed."""
    out = np.array([0.0, 0.1])
    with masked(has_float64=False), warnings.catch_warnings(action="ignore"):
        np.add(ga.ones(2), 1, out=out, where=ga.asarray([True, False]))
    assert out.tolist() == [2, 0.1]
