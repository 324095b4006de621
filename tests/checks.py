"""Assertions that the tests share."""

import numpy as np

import gpuarr as ga


def available(dtype, device=None):
    """`dtype`, or what stands in for it on a device without float64."""
    dtype = np.dtype(dtype)
    if (device or ga.current_device()).has_float64:
        return dtype
    return np.dtype({"float64": "float32", "complex128": "complex64"}.get(dtype.name, dtype))


def fitted(data, device=None):
    """Host data in a dtype that the device has."""
    data = np.asarray(data)
    return data.astype(available(data.dtype, device), copy=False)


def by_precision(for_float64, for_float32):
    """The tolerance, or other figure, that suits the device's default float."""
    return for_float64 if ga.current_device().has_float64 else for_float32


def assert_same(actual, expected):
    """`actual` is a device array with exactly the shape, dtype and values of `expected`."""
    assert type(actual) is ga.Array
    np.testing.assert_array_equal(np.asarray(actual), fitted(expected, actual.device), strict=True)


def assert_like_numpy(program):
    """`program(xp)` gives the same array, or tuple of arrays, under gpuarr and under NumPy."""
    actual, expected = program(ga), program(np)
    if not isinstance(expected, tuple):
        actual, expected = (actual,), (expected,)
    for pair in zip(actual, expected, strict=True):
        assert_same(*pair)


def resident(data):
    """A device array that has been uploaded and has no host copy."""
    array = ga.empty_like(data)
    ga.copyto(array, ga.asarray(data))
    return array


def new_programs(profile):
    """Programs that the process met for the first time, whether or not they were on disk."""
    return profile.builds + len(profile._of("load"))
