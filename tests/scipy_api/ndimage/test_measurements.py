"""Labels, what is measured by them, and the example that ends with both."""

import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest
from checks import assert_same, by_precision
from images import like_scipy, picture, refused_like_scipy, scipy

import gpuarr as ga
from gpuarr.scipy import ndimage

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "image_pipeline.py"


def check_labels(image, structure=None):
    labels, count = ndimage.label(ga.asarray(image), structure)
    expected, expected_count = scipy.ndimage.label(image, structure)
    assert_same(labels, expected)
    assert (type(count), count) == (int, expected_count)


def check_planes(rng):
    for half in itertools.product([0, 1], repeat=4):
        for density in (0.45, 0.8):
            structure = np.reshape([*half, 1, *half[::-1]], (3, 3))
            check_labels(rng.random((70, 67)) < density, structure)
    check_labels(rng.random((131, 4200)) < 0.6)
    check_labels(rng.random((131, 4200)) < 0.4, np.ones((3, 3)))
    for shape in ((5000,), (3000, 1), (1, 1), (900, 3), (0, 4), ()):
        check_labels(np.asarray(rng.random(shape) < 0.7))
    snake = np.ones((131, 131), bool)
    snake[1::4, 1:] = snake[3::4, :-1] = False
    check_labels(snake)
    check_labels(snake.T)


def test_planes(rng):
    check_planes(rng)


@pytest.mark.slow
def test_planes_and_volumes_in_both_families(each_kernel_family, rng):
    check_planes(rng)
    for connectivity, density in ((1, 0.35), (2, 0.15), (3, 0.1)):
        structure = scipy.ndimage.generate_binary_structure(3, connectivity)
        check_labels(rng.random((9, 40, 45)) < density, structure)
    check_labels(rng.random((3, 4, 1, 5, 6)) < 0.3)


def test_the_output_of_label():
    image = np.float32([[2, 0, -1], [0, 0, np.nan]])
    output = ga.empty((2, 3), ga.uint8)
    assert ndimage.label(image, output=output) == 2
    assert_same(output, np.uint8([[1, 0, 2], [0, 0, 2]]))
    refused_like_scipy("label", np.arange(600) % 2 == 0, output=np.uint8)
    refused_like_scipy("label", image, np.ones(3))
    refused_like_scipy("label", image, np.ones((2, 3)))
    with pytest.raises(ValueError, match="symmetric"):
        ndimage.label(image, np.tri(3))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:invalid value")  # SciPy's mean of no pixels.
def test_measurements(rng):
    image, labels = abs(picture((9, 12))), rng.integers(-1, 6, (9, 12))
    for given in ((), (labels,), (labels, 3), (labels, [4, 1, 1, 20, -1]), (labels[0], [[2], [0]])):
        like_scipy("sum_labels", image.round(), *given)
        like_scipy("mean", image.round(), *given, eps=2)
    one = ndimage.sum_labels(image.round(), labels, ga.arange(5)[3:4])
    assert_same(one, scipy.ndimage.sum_labels(image.round(), labels, [3]))
    for given in ((), (labels, 3), (labels, [4, 1, 20])):
        ours = ndimage.center_of_mass(ga.asarray(image.round()), *given)
        theirs = scipy.ndimage.center_of_mass(image.round(), *given)
        assert type(ours) is type(theirs)
        np.testing.assert_allclose(ours, theirs, by_precision(1e-14, 1e-6))


@pytest.mark.slow
def test_the_example_finds_what_scipy_finds(capsys, monkeypatch):
    example = runpy.run_path(str(EXAMPLE))
    ours, theirs = example["run"](ga, ndimage, 96), example["run"](np, scipy.ndimage, 96)
    for actual, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(np.asarray(actual), expected, 1e-5)
    monkeypatch.setattr("sys.argv", ["image_pipeline.py", "gpuarr", "96"])
    example["main"]()
    assert capsys.readouterr().out.startswith("There are 9 cells")
