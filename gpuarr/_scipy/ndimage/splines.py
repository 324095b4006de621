"""The coefficients of the B-spline that passes through an image's pixels.

SciPy finds them with a recursive filter. Its response to one pixel dies away geometrically, so
here it is an ordinary filter that is cut off below the rounding error, and runs in parallel.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.array import Array
from ..._kernels.types import DType
from . import arguments
from .arguments import as_image, output_for
from .linear import correlate1d

_AT_KNOTS = {2: (1, 6, 1), 3: (1, 4, 1), 4: (1, 76, 230, 76, 1), 5: (1, 26, 66, 26, 1)}
"""In proportion, the values of the B-spline of each order at whole numbers."""
_FILTER_MODES = {
    "nearest": "reflect",
    "reflect": "reflect",
    "grid-mirror": "reflect",
    "grid-wrap": "wrap",
}
"""SciPy mirrors the image for every other mode."""


def spline_filter1d(
    input: Any, order: int = 3, axis: int = -1, output: Any = np.float64, mode: str = "mirror"
) -> Array:
    """The coefficients of the spline of that `order` along `axis`."""
    return _filtered(as_image(input, output), checked_order(order), [axis], output, mode)


def spline_filter(
    input: Any, order: int = 3, output: Any = np.float64, mode: str = "mirror"
) -> Array:
    """The coefficients that the interpolating functions take with `prefilter=False`."""
    image = as_image(input, output)
    return _filtered(image, checked_order(order, 2), range(image.ndim), output, mode)


def checked_order(order: int, least: int = 0) -> int:
    if not least <= order <= 5:
        raise RuntimeError(f"The order of the spline must be from {least} to 5, not {order}")
    return operator.index(order)


def coefficients(image: Array, order: int, axes: Iterable[int], dtype: DType, mode: str) -> Array:
    arguments.boundary_of(mode)
    result = image
    for axis in axes if order > 1 else ():
        working = arguments.working_dtype(result.real, arguments.part_of(dtype))
        weights = _response(order, working)
        result = correlate1d(result, weights, axis, dtype, _FILTER_MODES.get(mode, "mirror"))
    return image.astype(dtype) if result is image else result


def _filtered(image: Array, order: int, axes: Iterable[int], output: Any, mode: str) -> Array:
    # The default is not the user's choice, so it gives way on a device without float64.
    output = arguments.widest_float(image) if output is np.float64 else output
    target = output_for(output, image)
    return target.deliver(coefficients(image, order, axes, target.dtype, mode))


@functools.cache
def _response(order: int, dtype: DType) -> NDArray[np.float64]:
    """The inverse of sampling the B-spline: a two-sided geometric series for each pole."""
    poles = [root.real for root in np.roots(_AT_KNOTS[order]) if abs(root) < 1]
    radius = math.ceil(math.log(np.finfo(dtype).eps / 2, max(map(abs, poles))))
    distances = abs(np.arange(-radius, radius + 1))
    series = (pole**distances for pole in poles)
    weights: NDArray[np.float64] = functools.reduce(
        functools.partial(np.convolve, mode="same"), series
    )
    weights = weights + weights[::-1]
    weights /= weights.sum()
    return weights
