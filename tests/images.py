"""Compares a function of `gpuarr.scipy` that takes an image with SciPy's."""

import numpy as np
import pytest
from checks import available, fitted

import gpuarr as ga
import gpuarr.scipy

scipy = pytest.importorskip("scipy")

MODES = ("reflect", "constant", "nearest", "mirror", "wrap")


def picture(shape, dtype="float32", seed=0):
    """Noise of up to 200, partly negative if the dtype allows, with a flat patch."""
    rng, kind = np.random.default_rng(seed), np.dtype(dtype).kind
    values = rng.random(shape) * 200 - 80 * (kind != "u")
    values[tuple(slice(size // 3) for size in values.shape)] = 99
    if kind == "c":
        values = values + 100j * rng.random(shape)
    return fitted(values > 0 if kind == "b" else values.astype(dtype))


def like_scipy(name, image, *arguments, eps=0, module="ndimage", **options):
    """The same dtype and shape, and values within `eps` roundings of the largest.

    Integers are exact. Without float64 they may be off by 1 for each axis, if `eps` is given.
    """
    actual = getattr(getattr(gpuarr.scipy, module), name)(ga.asarray(image), *arguments, **options)
    expected = np.asarray(getattr(getattr(scipy, module), name)(image, *arguments, **options))
    assert (type(actual), actual.dtype) == (ga.Array, available(expected.dtype))
    assert actual.shape == expected.shape
    if not eps or (actual.dtype.kind in "biu" and ga.current_device().has_float64):
        np.testing.assert_array_equal(np.asarray(actual), fitted(expected), f"{name} {options}")
        return
    bound = image.ndim
    if actual.dtype.kind in "fc":
        scale = max(np.abs(each[np.isfinite(each)]).max(initial=0) for each in (expected, image))
        bound = eps * np.finfo(actual.dtype).eps * scale
    np.testing.assert_allclose(np.asarray(actual), expected, 0, bound, err_msg=f"{name} {options}")


def refused_like_scipy(name, image, *arguments, module="ndimage", **options):
    with pytest.raises(Exception, match=r".") as theirs:
        getattr(getattr(scipy, module), name)(image, *arguments, **options)
    with pytest.raises(theirs.type):
        getattr(getattr(gpuarr.scipy, module), name)(ga.asarray(image), *arguments, **options)
