"""What gpuarr cannot hold is refused at the call, before anything is built or launched."""

import collections
import datetime
import fractions

import numpy as np
import pytest
import scipy.sparse
from checks import assert_same

import gpuarr as ga


def holding_itself():
    loop = []
    loop += [loop, loop]
    return loop


MASKED = np.ma.array([1, 0], mask=[False, True])
UNSUPPORTED = {
    "string": ("1", r"<U1|str"),
    "strings": (["1", "0"], r"<U1|str"),
    "bytes": (b"1", r"S1|bytes"),
    "object": (object(), "object"),
    "None in a list": ([1, None], "object|NoneType"),
    "ragged": ([[1], [1, 0]], "inhomogeneous"),
    "masked": (MASKED, "masked"),
    "masked constant": (np.ma.masked, "masked"),
    "dates": (np.array([1, 0], "M8[s]"), "datetime"),
    "date": (datetime.date(2020, 1, 1), "object|date"),
    "duration": (np.timedelta64(1, "s"), "timedelta"),
    "structured": (np.zeros(2, "i4,i4"), "f0|void"),
    "sparse": (scipy.sparse.csr_array(np.eye(2)), r"toarray|csr_array"),
    "generator": ((each for each in (1, 0)), "generator"),
    "list that holds itself": (holding_itself(), "contains itself"),
}
CONVERTED_WHEN_STORED = {"string", "strings", "bytes", "None in a list", "dates", "duration"}
AS_OPERAND = [
    lambda x, value: ga.asarray(value),
    lambda x, value: ga.add(x, value),
    lambda x, value: ga.matmul(x, value),
    lambda x, value: ga.concatenate([x, value]),
    lambda x, value: ga.full(2, value),
    lambda x, value: ga.copyto(x, value),
]
AS_VALUE = [
    lambda x, value: x.__setitem__(..., value),
    lambda x, value: x.__setitem__([0, 1], value),
    lambda x, value: x.fill(value),
    lambda x, value: x.put([0], value),
    lambda x, value: ga.full(2, value, "float32"),
    lambda x, value: ga.full_like(x, value),
    lambda x, value: x.sum(initial=value),
]
AS_INDEX = [
    lambda x, value: x[value],
    lambda x, value: x.__setitem__(value, 0),
    lambda x, value: x.take(value),
]


def check_refused(uses, value, error, cause):
    x = ga.asarray(np.ones((2, 2), np.float32))
    with ga.profile() as counts:
        for use in uses:
            with pytest.raises(error, match=cause):
                use(x, value)
    assert (counts.builds, counts.launches) == (0, 0)
    assert x.tolist() == [[1, 1], [1, 1]]


@pytest.mark.parametrize("name", UNSUPPORTED)
def test_unsupported_input(name):
    value, cause = UNSUPPORTED[name]
    is_misshapen = name in ("ragged", "list that holds itself")
    uses = AS_OPERAND if name in CONVERTED_WHEN_STORED else AS_OPERAND + AS_VALUE
    check_refused(uses, value, ValueError if is_misshapen else TypeError, cause)
    check_refused(AS_INDEX, value, (IndexError, TypeError, ValueError), cause)


def test_none_is_no_operand():
    check_refused(AS_OPERAND, None, TypeError, "object|NoneType")


def test_a_word_is_no_value():
    check_refused(AS_VALUE, "one", ValueError, "'one'")


@pytest.mark.skipif(np.longdouble().itemsize == 8, reason="long double is float64 here")
def test_long_double_is_no_dtype():
    check_refused(AS_OPERAND[:-1], np.ones(2, np.longdouble), TypeError, "no dtype float")


@pytest.mark.parametrize("dtype", ["U3", "S3", object, "M8[s]", "i4,i4"])
def test_unsupported_dtypes(dtype):
    x = ga.asarray(np.ones(2, np.float32))
    for use in (lambda: ga.zeros(2, dtype), lambda: x.astype(dtype), lambda: x.view(dtype)):
        with pytest.raises(TypeError, match="gpuarr has no dtype"):
            use()


class Measurement:
    def __float__(self):
        return 2.5


@pytest.mark.parametrize(
    "value",
    [
        *(None, "1.5", b"2", Measurement(), np.timedelta64(3, "s"), [1, None], ["1", "0"]),
        *([fractions.Fraction(1, 2), 2**70], np.array([1, 0], "M8[s]"), np.ones(2, np.longdouble)),
    ],
)
def test_a_stored_value_is_converted_as_numpy_does(value):
    def results(xp):
        assigned, masked = (xp.asarray(np.ones(2, np.float32)) for _ in range(2))
        assigned[...] = value
        masked[np.array([True, True])] = value
        return assigned, masked, xp.full(2, value, "float32")

    for ours, expected in zip(results(ga), results(np), strict=True):
        assert_same(ours, expected)


@pytest.mark.parametrize("value", [None, "1.5"])
def test_a_border_is_converted_as_numpy_does(value):
    data = np.ones(2, np.float32)
    expected = np.pad(data, 1, constant_values=value)
    assert_same(ga.pad(ga.asarray(data), 1, constant_values=value), expected)


def test_a_sequence_may_be_an_iterator_too():
    class Cursor(collections.UserList):
        def __iter__(self):
            return iter(self.data)

        def __next__(self):
            return self.pop()

    assert ga.asarray(Cursor([1, 3])).tolist() == [1, 3]


def test_rows_in_a_list_lose_their_masks_as_in_numpy():
    assert_same(ga.asarray([MASKED, MASKED]), np.asarray([MASKED, MASKED]))


def test_an_explicit_dtype_converts_as_numpy_does():
    assert_same(ga.asarray(["1.5", None], "float32"), np.array([1.5, np.nan], "float32"))


def repeated(*shape):
    return ga.broadcast_to(ga.asarray(np.uint8(1)), shape)


@pytest.mark.parametrize(
    "make",
    [
        lambda x: ga.zeros((1,) * 65),
        lambda x: x.reshape((1,) * 65),
        lambda x: x[None],
        lambda x: ga.expand_dims(x, 0),
        lambda x: ga.stack([x, x]),
        lambda x: ga.array(x, ndmin=65),
        lambda x: x[np.zeros((1, 1), int)],
    ],
)
def test_at_most_64_dimensions(make):
    x = repeated(*(1,) * 64)
    assert np.asarray(x).ndim == 64
    with pytest.raises(ValueError, match="at most 64 dimensions, not 65"):
        make(x)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ga.zeros((2**32, 2**32), "uint8"),
        lambda: ga.empty(2**64 + 1, "uint8"),
        lambda: ga.zeros((0, 2**62, 2**62)),
        lambda: repeated(2**63),
        lambda: repeated(2**31, 1) + repeated(1, 2**32),
        lambda: repeated(2**62).astype("int16"),
        lambda: repeated(0).reshape(0, 2**64),
        lambda: repeated(2**40, 1) @ repeated(1, 2**40),
        lambda: ga.concatenate([repeated(2**62)] * 4),
        lambda: ga.tile(repeated(4), 2**62),
        lambda: ga.repeat(repeated(4), 2**62),
        lambda: ga.pad(repeated(4), 2**63 - 1),
        lambda: ga.eye(2**32),
    ],
)
def test_2_to_the_63_bytes_are_refused(make):
    with pytest.raises(ValueError, match=r"fewer than 2\*\*63 bytes") as caught:
        make()
    assert isinstance(caught.value, ga.OutOfMemoryError)


@pytest.mark.parametrize("size", [2**31 - 1, 2**31, 2**32, 2**32 + 1, 2**63 - 1])
def test_views_count_exactly(size):
    x = repeated(size)
    assert (len(x), x.size, x.nbytes, x[1:].size, x[::-1][size - 1 :].size) == (
        *(size,) * 3,
        *(size - 1, 1),
    )
    with pytest.raises(IndexError, match=f"index {size} is out of bounds"):
        x[size]


@pytest.mark.slow
@pytest.mark.parametrize("index", [2**32, 2**32 + 1, 2**63 - 1])
def test_a_large_index_does_not_wrap(index):
    x, indices = ga.asarray(np.arange(7, dtype=np.int32)), np.array([index], np.uint64)
    with pytest.raises(IndexError, match=f"index {index} is out of bounds"):
        x[indices]
    assert x.take(indices, mode="clip").tolist() == [6]
    assert x.take(indices, mode="wrap").tolist() == [index % 7]


@pytest.mark.slow
def test_the_upper_half_of_uint64_counts_from_the_end_as_in_numpy():
    data, before = np.arange(7, dtype=np.int32), np.arange(3, dtype=np.uint64) - 1
    x = ga.asarray(data)
    assert_same(x[before], data[before])
    assert_same(x[ga.asarray(before)], data[before])
    for mode in ("wrap", "clip"):
        assert_same(x.take(before, mode=mode), data.take(before.astype(np.int64), mode=mode))


@pytest.mark.slow
@pytest.mark.parametrize("counts", [[2**62] * 4, [2**63 - 1, 2**63 - 1, 2, 1], [2, -1, 0, 0]])
def test_a_sum_of_repeats_does_not_wrap(counts):
    with pytest.raises(ValueError, match=r"negative values, nor add up to 2\*\*63"):
        ga.repeat(repeated(4), counts)
