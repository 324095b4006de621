"""Resampling through splines."""

import numpy as np
import pytest
from checks import by_precision
from images import MODES, like_scipy, picture, refused_like_scipy

import gpuarr as ga
from gpuarr.scipy import ndimage

ALL_MODES = (*MODES, "grid-wrap", "grid-constant")
EPS = by_precision(16, 400)
"""Without float64, a coordinate is itself rounded."""


def check_every_mode(image, order, eps):
    for mode in ALL_MODES:
        options = {"order": order, "mode": mode, "cval": 7.5, "eps": eps}
        for by in ((2.5, -0.5), (-47.25, 61)):
            like_scipy("shift", image, by, **options)
            like_scipy("shift", image, by, prefilter=False, **options)
        like_scipy("affine_transform", image, [[1.5, -0.75], [0.25, 2]], (-9, -11.5), **options)
        if order or ga.current_device().has_float64:
            like_scipy("zoom", image, (1.7, 0.6), grid_mode=mode not in MODES, **options)


def test_a_cubic_in_every_mode():
    check_every_mode(picture((17, 21)), 3, EPS)


@pytest.mark.slow
@pytest.mark.parametrize("order", range(6))
def test_every_order(order):
    check_every_mode(picture((23, 24), "float64"), order, 400)


@pytest.mark.slow
@pytest.mark.float64
@pytest.mark.parametrize("dtype", ["uint8", "int8"])
def test_integers_are_rounded_and_clipped(dtype):
    image = picture((17, 21), dtype)
    image[5:9, 5:9], image[5:9, 9:12] = np.iinfo(dtype).max, np.iinfo(dtype).min
    check_every_mode(image, 1, 0)
    like_scipy("rotate", image, 33)


def test_the_forms_of_a_transform():
    image = picture((17, 21))
    for angle in (90, -180, 30):
        like_scipy("rotate", image, angle, eps=EPS)
    like_scipy("rotate", image, 200, reshape=False, mode="mirror", eps=EPS)
    like_scipy("zoom", image, 1)
    like_scipy("zoom", image, (0.05, 0), eps=EPS)
    homogeneous = np.array([[0.5, 0.25, 3], [-0.25, 1, 2], [0, 0, 1]])
    for matrix in (homogeneous, homogeneous[:2], [0.5, 2]):
        like_scipy("affine_transform", image, matrix, 1, (9, 1100), mode="mirror", eps=10 * EPS)
    like_scipy("spline_filter", image, output=np.float32, eps=16)
    like_scipy("spline_filter1d", image, 2, 0, np.float32, "grid-wrap", eps=16)


def test_points(rng):
    image, points = picture((17, 21)), rng.uniform(-3, 24, (2, 5, 3, 7)).astype(np.float32)
    like_scipy("map_coordinates", image, points, order=1, eps=EPS)
    like_scipy("map_coordinates", image[::-1].T, points[:, 1, 1], order=1, mode="wrap", eps=EPS)
    wild = ga.asarray([[np.nan, np.inf, -np.inf, 1e30, -1e30]] * 2, ga.float32)
    for mode in ALL_MODES:
        values = ndimage.map_coordinates(image, wild, order=1, mode=mode, cval=5)
        assert values[0] == 5
        assert abs(values).max() <= abs(image).max()


@pytest.mark.slow
def test_other_ranks(each_kernel_family):
    like_scipy("zoom", picture(40), 2.5, eps=EPS)
    like_scipy("zoom", picture((5, 6, 7)), 1.5, mode="mirror", eps=EPS)
    like_scipy("rotate", picture((9, 3, 11)), 25, (0, -1), mode="nearest", eps=EPS)
    like_scipy("shift", picture(40, "complex64"), 1.5, cval=1 + 2j, eps=EPS)


def test_refusals():
    image = picture((4, 5))
    refused_like_scipy("shift", image, 1, order=6)
    refused_like_scipy("shift", image, (1, 2, 3))
    refused_like_scipy("shift", image, 1, mode="edge")
    refused_like_scipy("zoom", image, -1)
    refused_like_scipy("rotate", image[0], 10)
    refused_like_scipy("affine_transform", image, np.ones((3, 3)))
    refused_like_scipy("affine_transform", image, np.ones((3, 2)))
    refused_like_scipy("map_coordinates", image, np.ones((3, 2)))
    refused_like_scipy("map_coordinates", image, np.ones((2, 2), np.complex64))
