"""Assertions for other libraries' results."""

import contextlib

import numpy as np
from checks import available

import gpuarr as ga


def assert_close(actual, expected, tolerance=1e-5):
    """`actual` is a device array like `expected`, to `tolerance` times the largest value."""
    expected = np.asarray(expected)
    assert type(actual) is ga.Array
    assert (actual.shape, actual.dtype) == (expected.shape, available(expected.dtype))
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(np.asarray(actual), expected, rtol=0, atol=tolerance * largest)


@contextlib.contextmanager
def no_downloads(beyond=256):
    """At most `beyond` bytes go to the host. The default is for flags and counts."""
    with ga.profile() as profile:
        yield
    assert profile.bytes_downloaded <= beyond, str(profile)
