"""Linear filters, and the staging of tiles that all filters share."""

import numpy as np
import pytest
from checks import assert_same, new_programs, resident
from images import MODES, like_scipy, picture, refused_like_scipy, scipy

import gpuarr as ga
from gpuarr._kernels import watchdog
from gpuarr.scipy import ndimage

SHAPES = [(1,), (9000,), (3, 2), (150, 300), (11, 40, 3), (6, 7, 33), (2, 5, 6, 20)]


def check_every_shape_and_mode(rng):
    for shape in SHAPES:
        size = (1, 3, 4, 5)[-len(shape) :]
        weights = rng.integers(-3, 4, (4, 5, 1) if shape[-1] == 3 else size)
        image = picture(shape).round()
        for mode in MODES:
            origin = [rng.integers(-(n // 2), (n + 1) // 2) for n in weights.shape]
            like_scipy("correlate", image, weights, mode=mode, cval=7, origin=origin)
            like_scipy("convolve", image, weights, mode=mode, cval=7, origin=origin)


def test_every_shape_and_mode(rng):
    check_every_shape_and_mode(rng)


@pytest.mark.slow
def test_every_shape_and_mode_in_both_families(each_kernel_family, rng):
    check_every_shape_and_mode(rng)


def test_lines(rng):
    image = picture((9, 70, 3)).round()
    for axis in range(3):
        for weights in ([2], [1, -2], [1, 2, 1], [-1, 5, 1], rng.integers(9, size=40)):
            for mode in (*MODES, "grid-mirror"):
                like_scipy("correlate1d", image, weights, axis, mode=mode, cval=-2)
            like_scipy("convolve1d", image, weights, axis, origin=-(len(weights) // 2))


@pytest.mark.slow
def test_windows_that_cannot_be_staged(each_kernel_family, rng):
    for mode in MODES:
        image, weights = picture((3, 4, 5, 18)).round(), rng.integers(4, size=(2, 3, 2, 3))
        like_scipy("correlate", image, weights, mode=mode, cval=3)
    like_scipy("correlate1d", picture((50, 20)).round(), rng.integers(2, size=9001), 0)


@pytest.mark.parametrize(
    "dtype",
    [
        "float32",
        "uint8",
        *(pytest.param(t, marks=pytest.mark.slow) for t in ("int16", "float64", "complex64")),
    ],
)
def test_named_filters(dtype):
    image = picture((30, 41), dtype)
    if dtype == "uint8" and not ga.current_device().has_float64:
        image //= 2
    like_scipy("gaussian_filter", image, 2.5, eps=4)
    like_scipy("gaussian_filter", image, (0, 1), mode=("wrap", "constant"), radius=3, eps=4)
    like_scipy("gaussian_filter1d", image, 1.5, 0, truncate=2, eps=4)
    like_scipy("uniform_filter", image, (4, 3), origin=(-1, 1), eps=16)
    like_scipy("uniform_filter1d", image, 5, mode="constant", cval=2, eps=16)
    for name in ("sobel", "prewitt", "laplace"):
        like_scipy(name, image, eps=8)
    if dtype != "uint8" or ga.current_device().has_float64:  # Being 1 off could wrap.
        like_scipy("gaussian_filter", image, 2, order=(3, 1), eps=4)
        like_scipy("gaussian_laplace", image, 2, axes=[1], eps=4)
    if image.dtype.kind == "f":
        like_scipy("gaussian_gradient_magnitude", image, (1, 2), eps=4)


@pytest.mark.float64
def test_a_flat_integer_image_is_truncated_as_in_scipy():
    """The weights add up to a little less than 1 for some widths, and to more for others."""
    levels = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(256, 3)
    for sigma in np.linspace(0.5, 4, 15):
        like_scipy("gaussian_filter1d", levels, sigma)


def test_axes_and_degenerate_images(rng):
    image, weights = picture((5, 6, 7)).round(), rng.integers(5, size=(2, 3))
    for axes in ((0, 2), (-1, 0)):
        like_scipy("convolve", image, weights, origin=(-1, 0), axes=axes)
        like_scipy("gaussian_filter", image, (1, 2), axes=axes, eps=4)
    like_scipy("gaussian_filter", image[:0], 1)
    like_scipy("gaussian_filter", image[0, 0, 0], 1)
    like_scipy("correlate", image, np.zeros((2, 2, 2)))


def test_a_weight_of_zero_hides_a_nan():
    image = picture((5, 6)).round()
    image[2, 2], image[4, 5] = np.nan, np.inf
    like_scipy("correlate", image, [[0, 1, 0], [1, 1, 1], [0, 1, 0]])


def test_output_may_be_the_input_or_a_view():
    data = picture((20, 30)).round()
    image, canvas = ga.asarray(data), ga.zeros((20, 60), ga.float32)
    ndimage.sobel(image, output=canvas[:, ::2])
    assert ndimage.sobel(image, output=image) is image
    for result in (image, canvas[:, ::2]):
        assert_same(result, scipy.ndimage.sobel(data))
    untouched = ndimage.gaussian_filter(image, 0)
    assert not ga.shares_memory(untouched, image)


@pytest.mark.slow
def test_other_dtypes(rng):
    weights = rng.integers(-3, 4, (2, 3))
    like_scipy("correlate", picture((9, 20), "uint8"), weights, np.float32)
    like_scipy("correlate", picture((9, 20), "bool"), abs(weights) / 4)
    for name in ("correlate", "convolve"):
        for dtype in ("float32", "complex64"):
            like_scipy(name, picture((9, 20), dtype), weights + 1j, mode="constant", cval=2, eps=8)


def test_a_filter_is_one_launch_with_what_feeds_it_and_a_new_size_builds_nothing(compiled):
    data = picture((40, 50)).round()
    image = resident(data)
    ndimage.correlate(abs(image[::-1]) * 2 + image, np.ones((3, 3)))
    for size in ((2, 7), (9, 9)):
        with ga.profile() as profile:
            result = ndimage.correlate(abs(image[::-1]) * 2 + image, np.ones(size), mode="wrap")
        assert (profile.launches, new_programs(profile), profile.downloads) == (1, 0, 0)
        expected = scipy.ndimage.correlate(abs(data[::-1]) * 2 + data, np.ones(size), mode="wrap")
        assert_same(result, expected)


@pytest.mark.slow
def test_a_long_filter_is_launched_in_slices(masked, monkeypatch):
    monkeypatch.setattr(watchdog, "CYCLES", 1)
    with masked(cpu_kernels=False, has_watchdog=True), ga.profile() as profile:
        like_scipy("correlate", picture((150, 300)).round(), np.ones((5, 5)))
    assert profile.launches > 5


def test_refusals():
    image, weights = picture((4, 5)), np.ones((3, 3))
    refused_like_scipy("correlate", image, weights[0])
    refused_like_scipy("correlate", image, weights[:0])
    refused_like_scipy("correlate", image, weights, origin=2)
    refused_like_scipy("correlate", image, weights, mode="edge")
    refused_like_scipy("correlate", image, weights, mode=["wrap", "wrap"])
    refused_like_scipy("correlate", image, weights, axes=(0, 0))
    refused_like_scipy("correlate1d", image, [])
    refused_like_scipy("correlate1d", image, [1], axis=2)
    refused_like_scipy("gaussian_filter", image, (1, 2, 3))
    refused_like_scipy("gaussian_filter", image, 1, order=-1)
    refused_like_scipy("gaussian_filter", image, 1, radius=1.5)
    refused_like_scipy("uniform_filter1d", image, 0)
    with pytest.raises(RuntimeError, match="output has shape"):
        ndimage.laplace(image, ga.empty(3))
    with pytest.raises(TypeError, match="must be a gpuarr array"):
        ndimage.laplace(image, image.copy())


@pytest.mark.slow
def test_an_expression_with_folds_and_hard_arguments_feeds_a_filter(each_kernel_family, compiled):
    data = picture((40, 300))
    data[::7, ::11] = 1e12
    image = resident(data)
    result = ndimage.uniform_filter1d(ga.sin(ga.roll(image, 5, 1)), 3)
    expected = scipy.ndimage.uniform_filter1d(np.sin(np.roll(data, 5, 1)), 3)
    np.testing.assert_allclose(np.asarray(result), expected, atol=1e-6)
