"""Random matrices, and the comparison that the linalg tests share."""

import numpy as np
import pytest
from checks import available

import gpuarr as ga

slow = pytest.mark.slow


def normal(rng, shape, dtype="float32"):
    real, imaginary = rng.standard_normal((2, *shape))
    return np.asarray(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real, dtype)


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def well_conditioned(rng, shape, dtype="float32"):
    """Singular values from 1 to 2, with no order in the rows that would spare the pivoting."""
    u, s, vh = np.linalg.svd(normal(rng, shape, dtype), full_matrices=False)
    return (u * rng.uniform(1, 2, s.shape)[..., None, :] @ vh).astype(dtype)


def definite(rng, shape, dtype="float32"):
    root = well_conditioned(rng, shape, dtype)
    return root @ adjoint(root)


def assert_close(actual, expected, roundings=30):
    """Device arrays like `expected`, to within some roundings of its largest element."""
    if isinstance(expected, tuple):
        assert getattr(actual, "_fields", None) == getattr(expected, "_fields", None)
        for pair in zip(actual, expected, strict=True):
            assert_close(*pair, roundings)
        return
    expected = np.asarray(expected)
    assert type(actual) is ga.Array
    assert (actual.shape, actual.dtype) == (
        expected.shape,
        available(expected.dtype, actual.device),
    )
    epsilon = np.finfo(actual.dtype).eps if actual.dtype.kind in "fc" else 0
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(np.asarray(actual), expected, 0, roundings * epsilon * largest)


def assert_matches(name, *operands, roundings=30, **options):
    """NumPy's function of that name gives the same for device arrays as for host arrays."""
    function = getattr(np.linalg, name)
    actual = function(*map(ga.asarray, operands), **options)
    assert_close(actual, function(*operands, **options), roundings)
