"""Random numbers. The literal values are a released promise: they must never change."""

import copy
import hashlib
import pickle

import numpy as np
import pytest
from checks import assert_same, new_programs
from processes import python_output

import gpuarr as ga
import gpuarr.random
from gpuarr.random import default_rng

ALL_ONES = 2**64 - 1
# The known answers that Random123 publishes for Philox4x32-10: counter, key and result.
KNOWN_ANSWERS = [
    ([0] * 4, [0] * 2, [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
    ([0xFFFFFFFF] * 4, [0xFFFFFFFF] * 2, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
    (
        [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344],
        [0xA4093822, 0x299F31D0],
        [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
    ),
]


def philox(counter, key):
    (c0, c1, c2, c3), (k0, k1) = counter, key
    for _ in range(10):
        (high0, low0), (high2, low2) = (
            divmod(c0 * 0xD2511F53, 2**32),
            divmod(c2 * 0xCD9E8D57, 2**32),
        )
        c0, c1, c2, c3 = high2 ^ c1 ^ k0, low2, high0 ^ c3 ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % 2**32, (k1 + 0xBB67AE85) % 2**32
    return [c0, c1, c2, c3]


def as_number(words):
    return sum(word << 32 * place for place, word in enumerate(reversed(words)))


def blocks(seed, count, start=0):
    """The stream as docs/random.md defines it."""
    k0, k1, s0, s1 = map(int, np.random.SeedSequence(seed).generate_state(4))
    numbers = range(start, start + count)
    return [as_number(philox([n % 2**32, n >> 32, s0, s1], [k0, k1])) for n in numbers]


def move(rng, **place):
    state = rng.bit_generator.state
    rng.bit_generator.state = state | {"state": state["state"] | place}


def digest(array):
    return hashlib.sha256(np.asarray(array).tobytes()).hexdigest()[:16]


def assert_frequencies(sample, probabilities):
    """Each count is within five standard deviations."""
    sample, probabilities = np.ravel(np.asarray(sample)), np.asarray(probabilities)
    counts, expected = (
        np.bincount(sample, minlength=len(probabilities)),
        sample.size * probabilities,
    )
    assert np.all(np.abs(counts - expected) <= 5 * np.sqrt(expected * (1 - probabilities)))


@pytest.mark.parametrize(("counter", "key", "result"), KNOWN_ANSWERS)
def test_known_answers(each_kernel_family, counter, key, result):
    assert philox(counter, key) == result
    rng = default_rng()
    for span in (2**64, ALL_ONES):  # The first shows two words, and the second depends on all.
        words = (as_number(pair[::-1]) for pair in (key, counter[2:], counter[:2]))
        move(rng, **dict(zip(("key", "stream", "drawn"), words, strict=True)))
        assert (
            int(rng.integers(span, size=2, dtype=np.uint64)[0]) == as_number(result) * span >> 128
        )


@pytest.mark.parametrize(("dtype", "bits"), [(np.float32, 24), (np.float64, 53)])
def test_uniform_numbers_follow_their_definition_across_a_carry(dtype, bits):
    rng = default_rng(5)
    move(rng, drawn=(start := 2**32 - 20))
    expected = [(block >> 128 - bits) / 2**bits for block in blocks(5, 40, start)]
    assert_same(rng.random((5, 8), dtype), np.array(expected, dtype).reshape(5, 8))


@pytest.mark.parametrize(("dtype", "bits"), [(np.float32, 24), (np.float64, 53)])
def test_normal_numbers_follow_their_definition(dtype, bits):
    stream = blocks(1, 3000)
    u = np.array([((block >> 117 - bits) + 0.5) / 2 ** (bits + 11) for block in stream], dtype)
    t = np.array([(2 * (block % 2**64 >> 64 - bits) + 1 - 2**bits) / 2**bits for block in stream])
    expected = np.sqrt(-2 * np.log(u.astype(float))) * np.sin(np.pi / 2 * t)
    actual = np.asarray(default_rng(1).standard_normal(3000, dtype))
    np.testing.assert_allclose(actual, expected, rtol=8 * np.finfo(dtype).eps)


@pytest.mark.parametrize(
    ("dtype", "low", "last"),
    [("?", 0, 1), ("b", -128, 127), ("H", 3, 1000), ("l", -(2**63), 2**63 - 1), ("L", 5, 3 << 62)],
)
def test_integers_follow_their_definition(dtype, low, last):
    expected = np.array([low + (block * (last - low + 1) >> 128) for block in blocks(2, 99)], dtype)
    assert_same(default_rng(2).integers(low, last, 99, dtype, endpoint=True), expected)
    assert_same(default_rng(2).integers(low, last + 1, 99, dtype), expected)


@pytest.mark.float64
def test_released_reals(each_kernel_family):
    rng = default_rng(2024)
    assert rng.random(2).tolist() == [0.007359283940792216, 0.7901172420246694]
    assert rng.standard_normal(2).tolist() == [0.0980514605871066, 0.32539820333405]
    assert digest(rng.standard_normal(100_000)) == "3756ccdc6beb1353"
    assert digest(rng.standard_normal(100_000, np.float32)) == "ac3514e07f37f2b0"
    assert digest(rng.uniform(-0.1, 7, 1000)) == "ae2bd40a510e091d"
    assert digest(rng.normal(0.1, 3, 1000, dtype=np.float32)) == "c4ccafdefcec708f"


def test_released_float32_normals(each_kernel_family):
    rng = default_rng(2024)
    rng.random(100_004)  # What the test above draws first.
    assert digest(rng.standard_normal(100_000, np.float32)) == "ac3514e07f37f2b0"


def test_released_samples():
    rng, p = default_rng([7, 2**80]), np.arange(10) / 45
    assert rng.integers(-5, 100, 4).tolist() == [40, 15, 21, 81]
    assert rng.permutation(6).tolist() == [4, 3, 1, 2, 5, 0]
    assert rng.choice(10, 4).tolist() == [8, 0, 2, 4]
    assert rng.choice(10, 4, p=p).tolist() == [6, 9, 6, 9]
    assert rng.choice(10, 4, replace=False).tolist() == [8, 5, 6, 3]
    assert rng.choice(10, 4, replace=False, p=p).tolist() == [9, 8, 7, 6]
    assert rng.choice(10**12, 2, replace=False).tolist() == [918063188424, 4201242988]


def test_without_float64_the_default_is_the_same_float32(masked):
    expected = np.asarray(default_rng(3).standard_normal(50, np.float32))
    with masked(has_float64=False):
        assert_same(default_rng(3).standard_normal(50), expected)


def test_a_stream_does_not_depend_on_how_or_when_it_is_read():
    whole, rng = np.asarray(default_rng(4).random(10)), default_rng(4)
    first, single = rng.random(3), rng.random()
    for clone in (copy.deepcopy(rng), pickle.loads(pickle.dumps(rng)), default_rng(rng)):
        out = ga.empty((2, 3))
        assert clone.random(out=out) is out
        assert_same(out, whole[4:].reshape(2, 3))
    assert_same(single, whole[3])
    assert_same(first, whole[:3])
    assert_same(default_rng(np.random.SeedSequence(4)).random(10), whole)
    assert default_rng().random(2).tolist() != default_rng().random(2).tolist()


def test_generation_fuses_and_a_new_seed_builds_nothing():
    def estimate(seed, count):
        rng = default_rng(seed)
        x, y = rng.random(count, np.float32), rng.random(count, np.float32)
        return 4 * int((x * x + y * y < 1).sum()) / count

    estimate(0, 900_000)
    with ga.profile() as profile:
        assert estimate(1, 1_000_000) == pytest.approx(np.pi, abs=0.008)
    assert (profile.launches, new_programs(profile), profile.uploads) == (2, 0, 0)


def test_normal_numbers_are_normal():
    sample = np.asarray(default_rng(6).standard_normal(1_000_000, np.float32))
    tails = [3.167e-5, 1.31823e-3, 0.0214002, 0.1359051, 0.3413447]
    assert_frequencies(np.digitize(sample, np.arange(-4, 5)), tails + tails[::-1])


def test_parameters_broadcast():
    centres, unit = np.array([[0.0], [100.0]]), np.asarray(default_rng(7).standard_normal((2, 3)))
    assert_same(default_rng(7).normal(ga.asarray(centres), [1, 2, 3]), unit * [1, 2, 3] + centres)
    ends = [[3, 10, 2**40]] * 2
    expected = [
        1 + (b * (int(e) - 1) >> 128) for b, e in zip(blocks(7, 6), np.ravel(ends), strict=True)
    ]
    for high in (ends[0], ga.asarray(ends[0])):
        assert_same(default_rng(7).integers(1, high, (2, 3)), np.reshape(expected, (2, 3)))


def test_permutations():
    data, order = np.arange(15).reshape(3, 5), np.asarray(default_rng(8).permutation(5))
    assert sorted(order) == [0, 1, 2, 3, 4]
    assert_same(default_rng(8).permutation(data, axis=1), data[:, order])
    array = ga.asarray(data)
    default_rng(8).shuffle(array, -1)
    assert_same(array, data[:, order])
    assert_same(default_rng(8).choice(data, 2, replace=False, axis=1), data[:, order[:2]])


def test_host_containers_are_shuffled_and_chosen_from():
    order, names = default_rng(8).permutation(5).tolist(), list("abcde")
    expected = [names[each] for each in order]
    assert default_rng(8).permutation(names).tolist() == expected
    assert default_rng(8).choice(names, 5, replace=False).tolist() == expected
    assert default_rng(8).choice(names) == names[int(default_rng(8).integers(5))]
    default_rng(8).shuffle(names)
    assert names == expected
    rows = np.arange(10).reshape(5, 2)
    default_rng(8).shuffle(rows)
    assert rows.tolist() == [[2 * each, 2 * each + 1] for each in order]


def test_permuted_gives_each_line_an_order_of_its_own():
    data, rng = np.arange(15).reshape(3, 5), default_rng(8)
    expected = np.array([row[rng.permutation(5).tolist()] for row in data])
    assert_same(default_rng(8).permuted(data, axis=1), expected)
    array = ga.asarray(data)
    assert default_rng(8).permuted(array, axis=-1, out=array) is array
    assert_same(array, expected)
    assert_same(default_rng(8).permuted(data), default_rng(8).permutation(15).reshape(3, 5))


def test_bytes_are_the_first_halves_of_blocks():
    expected = b"".join((block >> 64).to_bytes(8, "little") for block in blocks(3, 2))
    assert [default_rng(3).bytes(length) for length in (0, 11)] == [b"", expected[:11]]


def test_children_are_those_of_the_seed_sequence_also_after_pickling():
    def place(rng):
        return rng.bit_generator.state

    rng, seeds = default_rng(11), np.random.SeedSequence(11).spawn(3)
    children = rng.spawn(2) + pickle.loads(pickle.dumps(rng)).spawn(1)
    assert [place(child) for child in children] == [place(default_rng(seed)) for seed in seeds]
    assert b"gpuarr._" not in pickle.dumps(rng)


def test_a_generator_that_was_pickled_without_its_seed_spawns():
    old = ga.random.Generator.__new__(ga.random.Generator)
    old.__setstate__({"_key": np.uint64(1), "_stream": np.uint64(2), "_drawn": 3})
    assert old.bit_generator.state["state"] == {"key": 1, "stream": 2, "drawn": 3}
    assert len({each.bit_generator.state["state"]["key"] for each in [old, *old.spawn(2)]}) == 3


def test_a_state_from_a_later_version_is_refused():
    bits = default_rng(0).bit_generator
    with pytest.raises(ValueError, match="version 2"):
        bits.state = bits.state | {"version": 2}


def test_choice_follows_its_probabilities():
    rng, p = default_rng(9), [0.1, 0, 0.65, 0.25, 0]
    assert_frequencies(rng.choice(5, (100, 100), p=p), p)
    assert_frequencies(rng.choice(5, (100, 100), p=ga.asarray(p)), p)
    # A small sample of a large population is hardly changed by the lack of replacement.
    sample = np.asarray(rng.choice(500_000, 3000, replace=False, p=np.tile(p, 100_000) / 100_000))
    assert_frequencies(sample % 5, p)
    sparse = np.asarray(rng.choice(80_000, 10_000, replace=False))
    assert_frequencies(sparse // 20_000, [0.25] * 4)
    assert (len(set(sample)), len(set(sparse))) == (3000, 10_000)
    assert (rng.choice([1, 2]).shape, rng.choice([], 0).shape) == ((), (0,))


def test_the_module_has_only_deliberate_names():
    def public(owner):
        return {name for name in dir(owner) if name[0] != "_"}

    assert public(gpuarr.random) == set(gpuarr.random.__all__) <= public(np.random)
    assert public(gpuarr.random.Generator) <= public(np.random.Generator)
    assert public(gpuarr.random.RandomState) == public(np.random.RandomState)
    assert gpuarr.random.SeedSequence is np.random.SeedSequence
    with pytest.raises(AttributeError, match="Pass the seed itself"):
        gpuarr.random.PCG64(0)


def test_numpys_random_is_not_loaded_by_the_import():
    program = "import sys, gpuarr; print('numpy.random' in sys.modules)"
    assert python_output("-c", program).strip() == "False"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda rng: default_rng(-1), ValueError, "non-negative"),
        (lambda rng: default_rng(0.5), TypeError, "int"),
        (lambda rng: default_rng(np.random.default_rng()), TypeError, "Seed from it"),
        (lambda rng: rng.random(-1), ValueError, "negative"),
        (lambda rng: rng.random(2, int), TypeError, "Unsupported dtype"),
        (lambda rng: rng.random(2, out=ga.empty(3)), ValueError, "must match"),
        (lambda rng: rng.random(out=ga.empty(3, np.float16)), TypeError, "dtype="),
        (lambda rng: rng.random(2**50), ga.OutOfMemoryError, "largest buffer"),
        (lambda rng: rng.uniform(0, np.inf), OverflowError, "range"),
        (lambda rng: rng.uniform(1, 0), ValueError, "high - low"),
        (lambda rng: rng.normal(0, -1), ValueError, "scale < 0"),
        (lambda rng: rng.normal([0, 1], 1, (1,)), ValueError, "broadcast"),
        (lambda rng: rng.integers(0), ValueError, "low >= high"),
        (lambda rng: rng.integers([1, 5], 4, endpoint=True), ValueError, "low > high"),
        (lambda rng: rng.integers(257, dtype=np.uint8), ValueError, "high is out of bounds"),
        (lambda rng: rng.integers(-1, 5, dtype=np.uint8), ValueError, "low is out of bounds"),
        (lambda rng: rng.integers(5, dtype=float), TypeError, "Unsupported dtype"),
        (lambda rng: rng.shuffle((1, 2)), TypeError, "permutation"),
        (lambda rng: rng.shuffle(ga.asarray(1)), TypeError, "0-d"),
        (lambda rng: rng.shuffle([[1]], axis=1), NotImplementedError, "Axis"),
        (lambda rng: rng.permuted([1, 2], out=ga.empty(3)), ValueError, "same shape"),
        (lambda rng: rng.permuted([0.5], out=ga.empty(1, int)), TypeError, "safely"),
        (lambda rng: rng.bytes(-1), ValueError, "negative"),
        (lambda rng: move(rng, drawn=-1), ValueError, "uint64"),
        (lambda rng: rng.permutation(2.5), np.exceptions.AxisError, "out of bounds"),
        (lambda rng: rng.choice(2.5), ValueError, "sequence or an integer"),
        (lambda rng: rng.choice(2**64 - 1), OverflowError, "too large"),
        (lambda rng: rng.choice([]), ValueError, "empty"),
        (lambda rng: rng.choice(2, 3, replace=False), ValueError, "larger sample"),
        (lambda rng: rng.choice(2, p=[1.0]), ValueError, "shape"),
        (lambda rng: rng.choice(2, p=[1, 1]), ValueError, "sum to 2"),
        (lambda rng: rng.choice(2, p=[2, -1]), ValueError, "negative"),
        (lambda rng: rng.choice(2, 2, False, [1, 0]), ValueError, "Fewer non-zero"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call(default_rng(0))
