"""Assertions that the tests share."""

import numpy as np

import gpuarr as ga


def assert_same(actual, expected):
    """`actual` is a device array with exactly the shape, dtype and values of `expected`."""
    assert type(actual) is ga.Array
    np.testing.assert_array_equal(np.asarray(actual), np.asarray(expected), strict=True)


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
