"""Gaussian filters and derivatives, as one-dimensional passes.

As in SciPy, each pass is rounded to the dtype of the output.
"""

from __future__ import annotations

import functools
import numbers
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.array import Array
from ..._kernels.types import DType
from ..._numpy.math.elementwise import sqrt
from .arguments import as_image, axes_of, for_each, output_for
from .linear import correlate1d

_LEAST_SIGMA = 1e-15


def gaussian_filter1d(
    input: Any,
    sigma: float,
    axis: int = -1,
    order: int = 0,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | None = None,
) -> Array:
    """The convolution along `axis` with a Gaussian, or with its derivative of that `order`."""
    sigma = float(sigma)
    radius = int(truncate * sigma + 0.5) if radius is None else radius
    if not isinstance(radius, numbers.Integral) or radius < 0:
        raise ValueError(f"The radius must be an integer that is not negative, not {radius}")
    if order < 0:
        raise ValueError(f"order must not be negative, but is {order}")
    weights = _gaussian(sigma, operator.index(order), int(radius))
    return correlate1d(input, weights[::-1], axis, output, mode, cval)


def gaussian_filter(
    input: Any,
    sigma: Any,
    order: Any = 0,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    truncate: float = 4.0,
    *,
    radius: Any = None,
    axes: Any = None,
) -> Array:
    """`gaussian_filter1d` along each axis."""
    result = image = as_image(input, output)
    target, axes = output_for(output, image), axes_of(axes, image.ndim)
    named = {"sigma": sigma, "order": order, "mode": mode, "radius": radius}
    lists = [for_each(value, len(axes), name) for name, value in named.items()]
    for axis, width, degree, boundary, reach in zip(axes, *lists, strict=True):
        if width > _LEAST_SIGMA:
            result = gaussian_filter1d(
                result, width, axis, degree, target.dtype, boundary, cval, truncate, radius=reach
            )
    return target.deliver(image.copy() if result is image else result)


def sobel(
    input: Any, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> Array:
    """The central difference along `axis`, smoothed by `[1, 2, 1]` along the others."""
    return _smoothed_difference(input, axis, output, mode, cval, [1, 2, 1])


def prewitt(
    input: Any, axis: int = -1, output: Any = None, mode: Any = "reflect", cval: Any = 0.0
) -> Array:
    """The central difference along `axis`, smoothed by `[1, 1, 1]` along the others."""
    return _smoothed_difference(input, axis, output, mode, cval, [1, 1, 1])


def laplace(
    input: Any, output: Any = None, mode: Any = "reflect", cval: Any = 0.0, *, axes: Any = None
) -> Array:
    """The sum of the second differences."""

    def term(image: Array, axis: int, dtype: DType, mode: str) -> Array:
        return correlate1d(image, [1, -2, 1], axis, dtype, mode, cval)

    return _sum_over_axes(term, as_image(input, output), output, mode, axes)


def gaussian_laplace(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    **kwargs: Any,
) -> Array:
    """The sum of the second derivatives of a Gaussian. `kwargs` go to `gaussian_filter`."""
    term = functools.partial(_gaussian_derivative, 2, sigma, cval, axes, kwargs)
    return _sum_over_axes(term, as_image(input, output), output, mode, axes)


def gaussian_gradient_magnitude(
    input: Any,
    sigma: Any,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    *,
    axes: Any = None,
    **kwargs: Any,
) -> Array:
    """The length of the gradient, by derivatives of a Gaussian; see `gaussian_laplace`."""

    def term(*where: Any) -> Array:
        slope = _gaussian_derivative(1, sigma, cval, None, kwargs, *where)
        square: Array = slope * slope
        return square

    return _sum_over_axes(term, as_image(input, output), output, mode, axes, sqrt)


@functools.lru_cache(maxsize=64)
def _gaussian(sigma: float, order: int, radius: int) -> NDArray[np.float64]:
    x = np.arange(-radius, radius + 1)
    bell: NDArray[np.float64] = np.exp(-0.5 / (sigma * sigma) * x**2)
    bell /= bell.sum()
    # Each derivative is a polynomial p times the bell, and the next has p' - p x / sigma².
    powers = np.arange(order + 1)
    step = np.diag(powers[1:], 1) + np.diag(np.ones(order) / -(sigma * sigma), -1)
    coefficients = np.eye(order + 1)[0]
    for _ in range(order):
        coefficients = step.dot(coefficients)
    bell *= (x[:, None] ** powers).dot(coefficients)
    return bell


def _gaussian_derivative(
    order: int,
    sigma: Any,
    cval: Any,
    smoothed: Any,
    options: dict[str, Any],
    image: Array,
    axis: int,
    dtype: DType,
    mode: str,
) -> Array:
    axes = sorted(given := axes_of(smoothed, image.ndim))
    sigmas = for_each(sigma, len(axes), "sigma")
    by_axis = dict(zip(given if len(axes) < image.ndim else axes, sigmas, strict=True))
    sigmas = [by_axis.get(each, 0) for each in range(image.ndim)]
    orders = [order * (each == axis) for each in range(image.ndim)]
    return gaussian_filter(image, sigmas, orders, dtype, mode, cval, **options)


def _smoothed_difference(
    input: Any, axis: int, output: Any, mode: Any, cval: Any, smoothing: list[int]
) -> Array:
    image = as_image(input, output)
    axis = np.lib.array_utils.normalize_axis_index(axis, image.ndim)
    target, modes = output_for(output, image), for_each(mode, image.ndim, "mode")
    result = correlate1d(image, [-1, 0, 1], axis, target.dtype, modes[axis], cval)
    for other in range(image.ndim):
        if other != axis:
            result = correlate1d(result, smoothing, other, target.dtype, modes[other], cval)
    return target.deliver(result)


def _sum_over_axes(
    term: Callable[[Array, int, DType, str], Array],
    image: Array,
    output: Any,
    mode: Any,
    axes: Any,
    finish: Callable[[Array], Array] = lambda total: total,
) -> Array:
    target, axes = output_for(output, image), axes_of(axes, image.ndim)
    if not axes:
        return target.deliver(image.copy())
    modes = for_each(mode, len(axes), "mode")
    terms = (term(image, axis, target.dtype, each) for axis, each in zip(axes, modes, strict=True))
    return target.deliver(finish(functools.reduce(operator.add, terms)))
