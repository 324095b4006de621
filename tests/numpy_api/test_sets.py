"""unique and isin against NumPy."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same

import gpuarr as ga

NAN = np.nan
SAMPLES = {
    "floats": np.array([[3, NAN, -0.0, 3], [0.0, NAN, -1, np.inf]]),
    "integers": np.random.default_rng(0).integers(-40, 40, (50, 100)),
    "complex": np.array([1j, complex(NAN, 1), 1, 1j, complex(2, NAN), 0, complex(NAN, 1)], "F"),
    "empty": np.zeros((0, 3)),
    "0-d": np.array(7),
}


@pytest.mark.parametrize("name", ["floats", "integers", "complex", "empty"])
@pytest.mark.parametrize("equal_nan", [True, False])
def test_unique(name, equal_nan):
    data = SAMPLES[name]
    assert_like_numpy(lambda xp: xp.unique(xp.asarray(data), True, True, True, equal_nan=equal_nan))


def test_the_standard_names_its_results_and_keeps_nans_apart():
    x = ga.asarray([[2, NAN], [NAN, 2.0]])
    expected = {
        "values": [2, NAN, NAN],
        "indices": [0, 1, 2],
        "inverse_indices": [[0, 1], [2, 0]],
        "counts": [2, 1, 1],
    }
    assert ga.unique_all(x)._fields == tuple(expected)
    assert ga.unique_counts(x)._fields == ("values", "counts")
    assert ga.unique_inverse(x)._fields == ("values", "inverse_indices")
    for function in (ga.unique_all, ga.unique_counts, ga.unique_inverse):
        for field, result in function(x)._asdict().items():
            assert_same(result, expected[field])
    assert_same(ga.unique_values(x), expected["values"])
    assert_same(ga.unique(x), [2, NAN])


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_unique_slices(rng, axis):
    data = rng.integers(-1, 1, (3, 1, 2))[[0, 1, 0, 2]][:, [0, 0]]
    assert_like_numpy(lambda xp: xp.unique(xp.asarray(data), True, True, True, axis))


@pytest.mark.parametrize(
    ("elements", "candidates"),
    [
        (SAMPLES["floats"], [NAN, 0.0, 3.0]),
        (SAMPLES["integers"], [[-39.0, 2.5], [7, 100]]),
        (SAMPLES["complex"], np.complex64([1j, complex(2, NAN), 5])),
        (SAMPLES["empty"], [1.0]),
        (SAMPLES["0-d"], [7.0]),
        (SAMPLES["floats"], []),
        (SAMPLES["floats"], 3),
        (3, SAMPLES["floats"]),
    ],
)
def test_isin(elements, candidates):
    assert_like_numpy(lambda xp: xp.isin(elements, candidates))
    assert_like_numpy(lambda xp: xp.isin(elements, candidates, invert=True))


def test_isin_is_exact_between_signed_and_unsigned():
    signed, unsigned = np.int64([-1, 2**62, 2**62 + 1]), np.uint64([2**64 - 1, 2**62 + 1])
    assert_same(ga.isin(signed, unsigned), [False, False, True])
    assert_same(ga.isin(unsigned, signed), [False, True])


def test_isin_takes_a_set_and_checks_its_kind():
    assert_same(ga.isin([1.0, 2.0], {2.0, 5.0}), [False, True])
    with pytest.raises(ValueError, match="kind"):
        ga.isin([1], [1], kind="hash")
