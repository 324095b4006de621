"""NumPy's older interface, which draws what `Generator` does."""

import copy
import pickle

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga
from gpuarr.random import RandomState, default_rng


@pytest.fixture(autouse=True)
def stream_of_its_own():
    before = ga.random.get_bit_generator()
    ga.random.set_bit_generator(default_rng().bit_generator)
    yield
    ga.random.set_bit_generator(before)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (lambda r: r.rand(2, 3), lambda rng: rng.random((2, 3))),
        (lambda r: r.random(6), lambda rng: rng.random(6)),
        (lambda r: r.random_sample(6), lambda rng: rng.random(6)),
        (lambda r: r.uniform(1, 0, 6), lambda rng: 1 - rng.random(6)),
        (lambda r: r.randn(2, 3), lambda rng: rng.standard_normal((2, 3))),
        (lambda r: r.randint(9, size=6), lambda rng: rng.integers(9, size=6)),
        (lambda r: r.choice(9, 6), lambda rng: rng.choice(9, 6)),
        (lambda r: r.permutation(6), lambda rng: rng.permutation(6)),
    ],
)
def test_a_seed_starts_the_stream_of_default_rng(older, newer):
    expected = np.asarray(newer(default_rng(42)))
    ga.random.seed(42)
    assert_same(older(ga.random), expected)
    assert_same(older(RandomState(42)), expected)


def test_other_names_and_forms():
    assert ga.random.ranf is ga.random.sample is ga.random.random_sample
    assert RandomState(1).bytes(5) == default_rng(1).bytes(5)
    assert_same(RandomState([1, 2]).tomaxint(6), default_rng([1, 2]).integers(2**63, size=6))
    with pytest.warns(DeprecationWarning, match="randint"):
        assert set(ga.random.random_integers(2, size=99).tolist()) == {1, 2}
    items = list(range(6))
    RandomState(1).shuffle(items)
    assert items == default_rng(1).permutation(6).tolist()


def test_single_numbers_are_pythons():
    r = RandomState(0)
    drawn = [r.rand(), r.uniform(), r.randint(5), r.choice(5), r.choice(["a"])]
    assert [*map(type, drawn)] == [float, float, int, int, np.str_]


def test_states_copies_and_pickles_continue_the_stream():
    original = RandomState()
    clones = [copy.copy(original), pickle.loads(pickle.dumps(original)), ga.random]
    ga.random.set_state(original.get_state())
    assert ga.random.get_state() == original.get_state()
    expected = original.rand(6).tolist()
    assert [clone.rand(6).tolist() for clone in clones] == [expected] * 3
    assert RandomState().get_state() != RandomState().get_state()


def test_a_stream_can_be_shared():
    whole, older = default_rng(3).random(18).tolist(), RandomState(3)
    ga.random.set_bit_generator(default_rng(older).bit_generator)
    parts = older.rand(6), default_rng(older).random(6), ga.random.rand(6)
    assert [value for part in parts for value in part.tolist()] == whole


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda r: r.seed(-1), ValueError),
        (lambda r: r.seed(2**32), ValueError),
        (lambda r: r.seed([]), ValueError),
        (lambda r: r.seed([[1, 2], [3, 4]]), ValueError),
        (lambda r: r.seed(0.5), TypeError),
        (lambda r: r.seed("a"), TypeError),
        (lambda r: r.rand((2, 3)), TypeError),
        (lambda r: r.randn(-1), ValueError),
        (lambda r: r.randint(0), ValueError),
        (lambda r: r.choice([[1, 2]]), ValueError),
        (lambda r: r.permutation(2.5), IndexError),
        (lambda r: r.set_state(3), TypeError),
    ],
)
def test_bad_input(call, error):
    for xp in np, ga:
        with pytest.raises(error):
            call(xp.random.RandomState(0))


def test_numpys_streams_are_refused():
    with pytest.raises(ValueError, match="cannot continue"):
        ga.random.set_state(np.random.RandomState(0).get_state())
    with pytest.raises(TypeError, match="cannot continue"):
        RandomState(np.random.MT19937(0))
    with pytest.raises(TypeError, match="bit_generator"):
        ga.random.set_bit_generator(np.random.PCG64(0))
