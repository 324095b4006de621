"""Counts and measures the cells in a noisy, unevenly lit and tilted picture.

python docs/examples/image_pipeline.py [gpuarr|numpy|cupy] [SIZE]
"""

import argparse
import importlib

import numpy

SCIPYS = {"gpuarr": "gpuarr.scipy", "numpy": "scipy", "cupy": "cupyx.scipy"}
SPACING, RADIUS = 32, 7


def photograph(size):
    """A grid of bright discs on a slope of light, with noise and dead pixels."""
    rng = numpy.random.default_rng(0)
    y, x = numpy.ogrid[:size, :size]
    distances = numpy.hypot(y % SPACING - SPACING / 2, x % SPACING - SPACING / 2)
    light = 40 + 80 * x / size + 90 * (distances < RADIUS) + rng.normal(0, 10, (size, size))
    light[rng.random((size, size)) < 0.02] = 255
    return light.clip(0, 255).astype(numpy.uint8)


def run(np, ndimage, size):
    """The area, the brightness and the centre of each cell."""
    picture = ndimage.median_filter(np.asarray(photograph(size)), 3).astype(np.float32)
    picture = ndimage.gaussian_filter(picture / 255, 1.0)
    # An opening that is wider than a cell leaves only the background.
    cells = picture - ndimage.grey_opening(picture, size=3 * RADIUS)
    cells = ndimage.rotate(cells, 10)

    labels, count = ndimage.label(ndimage.binary_opening(cells > 0.2, iterations=2))
    each = np.arange(1, count + 1)
    areas = ndimage.sum_labels(labels > 0, labels, each)
    return areas, ndimage.mean(cells, labels, each), ndimage.center_of_mass(cells, labels, each)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", nargs="?", default="gpuarr", choices=SCIPYS)
    parser.add_argument("size", nargs="?", type=int, default=1024, help="pixels along a side")
    options = parser.parse_args()
    np = importlib.import_module(options.library)
    ndimage = importlib.import_module(f"{SCIPYS[options.library]}.ndimage")
    areas, _, _ = run(np, ndimage, options.size)
    print(f"There are {len(areas)} cells, of {float(areas.mean()):.0f} pixels on average.")


if __name__ == "__main__":
    main()
