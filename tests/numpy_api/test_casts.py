"""`astype` between every pair of dtypes."""

import warnings

import numpy as np
import pytest
from checks import fitted

import gpuarr as ga

DTYPES = [np.dtype(letter) for letter in "?bhiqBHIQefdFD"]
WHOLE = [0, 1, -1, 2, 127, 128, -129, 255, 256, 300, 2049, 32768, 65519, 65520, 2**24 + 1]
WHOLE += [2**31 - 1, -(2**31), 2**32 + 5, 2**53 + 1, 2**60 + 2**36 + 1, 2**63 - 1, -(2**63)]
FRACTIONAL = [-0.0, 0.5, -0.5, 0.1, 2.5, -2.9, 300.7, 1e-7, 3e9, 1e19, 1e300, np.inf, np.nan]


def samples(dtype):
    whole = np.array(WHOLE).astype(dtype)
    if dtype.kind in "biu":
        return whole
    values = np.concatenate([whole, np.array(FRACTIONAL).astype(dtype)])
    if dtype.kind == "c":
        values.imag = values.real[::-1]
    return values


def is_defined(values, target):
    """False where a float does not fit an integer, which platforms settle differently."""
    if values.dtype.kind not in "fc" or target.kind not in "iu":
        return np.ones(values.shape, bool)
    whole, info = np.trunc(values.real.astype(np.float64)), np.iinfo(target)
    return (whole >= info.min) & (whole < info.max + 1)


def assert_same(got, want, label=""):
    np.testing.assert_array_equal(got, want, err_msg=label, strict=True)
    is_number = ~np.isnan(want)
    assert got[is_number].tobytes() == want[is_number].tobytes(), f"{label}: the sign of a zero"


@pytest.fixture(autouse=True)
def _lossy_casts_are_meant():
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", np.exceptions.ComplexWarning)
        yield


@pytest.mark.parametrize("target", DTYPES, ids=str)
def test_casts_from_every_dtype(target):
    length = len(WHOLE) + len(FRACTIONAL)
    # One kernel serves several sources: row i of the result is the cast of source i.
    for sources in (DTYPES[:7], DTYPES[7:]):
        values = [fitted(np.resize(samples(source), length)) for source in sources]
        rows = ga.asarray(np.repeat(np.arange(len(sources), dtype=np.uint8), length))
        picked = target.type(0)
        for row, each in enumerate(values):
            cast = ga.asarray(np.tile(each, len(sources))).astype(target)
            picked = ga.where(rows == row, cast, picked)
        for each, got in zip(values, np.asarray(picked).reshape(-1, length), strict=True):
            defined = is_defined(each, target)
            assert_same(got[defined], each.astype(target)[defined], f"from {each.dtype}")


@pytest.mark.parametrize(
    ("target", "values", "expected"),
    [
        ("uint8", [300, -1, 7, np.nan, 9], [44, 255, 7, 0, 9]),
        ("int32", [3e9, 7, -np.inf, np.nan, 9], [-(2**31), 7, -(2**31), -(2**31), 9]),
        ("uint64", [-1, 2**63, 7, np.nan, 9], [2**64 - 1, 2**63, 7, 2**63, 9]),
    ],
)
def test_floats_that_do_not_fit_convert_as_on_x86(target, values, expected):
    got = ga.asarray(np.tile(np.array(values, np.float32), 50)).astype(target)
    assert np.asarray(got).tolist() == expected * 50


@pytest.mark.usefixtures("each_kernel_family")
def test_every_float16_widens_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    assert_same(np.asarray(ga.asarray(halves).astype(np.float32)), halves.astype(np.float32))


@pytest.mark.usefixtures("each_kernel_family")
@pytest.mark.parametrize("source", ["float32", "float64"])
def test_narrowing_to_float16_rounds_once_with_ties_to_even(source):
    halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(source)
    ties = (halves + np.append(halves[1:], 65536).astype(source)) / 2
    sizes = np.concatenate([halves, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf)])
    values = np.concatenate([sizes, -sizes, np.array([1e30, np.inf, np.nan], source)])
    assert_same(np.asarray(ga.asarray(values).astype(np.float16)), values.astype(np.float16))
