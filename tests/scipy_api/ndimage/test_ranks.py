"""Rank filters and morphology."""

import numpy as np
import pytest
from checks import assert_same, new_programs
from images import MODES, like_scipy, picture, refused_like_scipy, scipy

import gpuarr as ga
from gpuarr.scipy import ndimage


def check_every_rank(dtype, rng):
    image = picture((12, 37), dtype)
    for size in ((1, 2), (3, 3), (2, 5), (5, 5), (4, 8)):
        for rank in range(size[0] * size[1]):
            like_scipy("rank_filter", image, rank, size, mode=MODES[rank % 5], cval=1)
    footprint = rng.random((4, 3)) < 0.7
    like_scipy("median_filter", image, footprint=footprint, origin=(-2, 1))
    like_scipy("median_filter", picture((6, 7, 8), dtype), 3)
    like_scipy("median_filter", picture((6, 7, 8), dtype), (3, 5), axes=(0, 1))
    for percentile in (0, 30, -30, 100):
        like_scipy("percentile_filter", image, percentile, footprint=footprint)


def test_every_rank(rng):
    check_every_rank("float32", rng)


@pytest.mark.slow
def test_every_rank_in_both_families(each_kernel_family, rng):
    check_every_rank("int8", rng)


@pytest.mark.slow
def test_every_rank_of_wide_keys(rng):
    check_every_rank("float64", rng)


def test_a_new_size_builds_nothing():
    image = ga.asarray(picture((12, 37)))
    ndimage.median_filter(image, 3)
    with ga.profile() as profile:
        for size in (5, 8):
            ndimage.median_filter(image, size)
    assert (profile.launches, new_programs(profile)) == (2, 0)


def test_extremes_and_grey_morphology(rng):
    image, footprint = picture((20, 31)), rng.random((3, 4)) < 0.6
    image[3, 4], image[9, 9] = np.inf, -np.inf
    names = ["grey_erosion", "grey_dilation", "grey_opening", "grey_closing"]
    for name in ("minimum_filter", "maximum_filter", *names):
        like_scipy(name, image, (4, 7), mode=("constant", "wrap"), cval=0.1, origin=(1, -2))
        like_scipy(name, image, footprint=footprint, mode="mirror", origin=(1, -1))
    for name in ("minimum_filter1d", "maximum_filter1d"):
        like_scipy(name, image, 6, 0, origin=2)
    with pytest.warns(UserWarning, match="ignoring size"):
        ndimage.minimum_filter(image, 3, footprint)


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_a_structure_with_heights(dtype, rng):
    image, heights = picture((20, 31), dtype), rng.integers(0, 40, (3, 4)) / 2
    for name in ("grey_erosion", "grey_dilation", "grey_opening"):
        like_scipy(name, image, structure=heights, footprint=heights > 3, mode="constant", cval=9)
    for cval in (-1, 2.5, 300):
        like_scipy("minimum_filter1d", image, 3, mode="constant", cval=cval)


def test_binary_morphology(rng):
    image, mask = rng.random((2, 25, 40)) < 0.8
    structure = [[1, 1, 0, 1], [0, 1, 1, 0]]
    for name in ("binary_erosion", "binary_dilation", "binary_opening", "binary_closing"):
        like_scipy(name, image * np.float32(0.5))
        like_scipy(name, ~image, structure, origin=(-1, 0), border_value=1)
        like_scipy(name, image, iterations=3, mask=mask)
        like_scipy(name, image, [1, 1, 1], axes=0)
        like_scipy(name, image, np.zeros((3, 3)))
    seed = np.zeros_like(image)
    seed[12, 20] = True
    like_scipy("binary_dilation", seed, iterations=-1, mask=mask)
    for rank, connectivity in ((0, 1), (2, 0), (3, 2)):
        expected = scipy.ndimage.generate_binary_structure(rank, connectivity)
        assert_same(ndimage.generate_binary_structure(rank, connectivity), expected)


def test_refusals():
    image = picture((4, 5))
    refused_like_scipy("median_filter", image)
    refused_like_scipy("median_filter", image * 1j, 3)
    refused_like_scipy("rank_filter", image, 9, 3)
    refused_like_scipy("percentile_filter", image, 101, 3)
    refused_like_scipy("minimum_filter", image, footprint=np.zeros((2, 2)))
    refused_like_scipy("grey_erosion", image)
    refused_like_scipy("binary_erosion", image, iterations=1.5)
    refused_like_scipy("binary_erosion", image, [1, 1])
    refused_like_scipy("binary_erosion", image, mask=image[1:])
