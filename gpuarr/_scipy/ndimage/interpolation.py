"""Resamples an image through the spline that interpolates it."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

import numpy as np

from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.layout import dense
from ..._core.operations import as_arrays, holding, uninitialised
from ..._core.write import resident
from ..._kernels.ndimage import interpolation as kernels
from ..._kernels.ndimage.interpolation import Affine
from ..._kernels.ndimage.window import Boundary
from ..._kernels.types import DType
from ..._kernels.view import View
from ..._numpy.creation.arrays import full
from . import arguments, splines
from .arguments import as_image, for_each, on_host, output_for
from .sliding import extended

_POINT_MODES = {"constant": kernels.CLIPPED, "wrap": kernels.OVERLAPPED_WRAP}
_PADDING = 12
"""For a boundary that its spline filter lacks, SciPy pads the image by this much first."""


class _Options(NamedTuple):
    output: Any
    order: int
    mode: str
    cval: Any
    prefilter: bool


def map_coordinates(
    input: Any,
    coordinates: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image at the points `coordinates[:, ...]`."""
    image, points = as_arrays(as_image(input, coordinates, output), coordinates)
    if points.dtype.kind == "c":
        raise TypeError("coordinates must be real")
    if points.ndim < 2 or len(points) != image.ndim:
        raise RuntimeError(
            f"coordinates must have the shape ({image.ndim}, ...), not {points.shape}"
        )
    options = _Options(output, order, mode, cval, prefilter)
    return _resampled(image, points, points.shape[1:], options)


def affine_transform(
    input: Any,
    matrix: Any,
    offset: Any = 0.0,
    output_shape: Any = None,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image at `matrix @ index + offset`, for each index of the result.

    `matrix` may be a diagonal, or have the offset as a last column, or be homogeneous.
    """
    image, linear = as_image(input, matrix, output), on_host(matrix, np.float64)
    if output_shape is None:
        output_shape = output.shape if isinstance(output, Array) else image.shape
    shape, ndim = tuple(map(operator.index, output_shape)), image.ndim
    if linear.shape in ((ndim, ndim + 1), (ndim + 1, ndim + 1)):
        if (linear[ndim:] != np.eye(ndim + 1)[ndim]).any():
            raise ValueError(f"The last row of a homogeneous matrix must be 0, ..., 0, 1: {linear}")
        linear, offset = linear[:ndim, :ndim], linear[:ndim, ndim]
    if (linear.shape * 2 if linear.ndim == 1 else linear.shape) != (ndim, len(shape)):
        raise RuntimeError(f"matrix must have the shape {ndim, len(shape)}, not {linear.shape}")
    before, after = np.zeros(len(shape)), np.array(for_each(offset, ndim, "offset"), np.float64)
    if linear.ndim == 1:
        if linear.all():  # SciPy shifts first, which rounds differently.
            before, after = after / linear, before
        linear = np.diag(linear)
    options = _Options(output, order, mode, cval, prefilter)
    return _resampled(image, Affine(linear, before, after), shape, options)


def shift(
    input: Any,
    shift: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image moved by `shift` pixels along each axis."""
    image = as_image(input, output)
    before = -np.array(for_each(shift, image.ndim, "shift"), np.float64)
    mapping = Affine(np.eye(image.ndim), before, np.zeros(image.ndim))
    return _resampled(image, mapping, image.shape, _Options(output, order, mode, cval, prefilter))


def zoom(
    input: Any,
    zoom: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> Array:
    """The image with `zoom` times as many pixels along each axis.

    The centres of the outermost pixels stay where they are; with `grid_mode`, their outer edges do.
    """
    image = as_image(input, output)
    factors = for_each(zoom, image.ndim, "zoom")
    shape = tuple(round(size * float(by)) for size, by in zip(image.shape, factors, strict=True))
    if image.ndim and prefilter and all(factor == 1 for factor in factors):
        splines.checked_order(order)
        return output_for(output, image).deliver(image.copy())
    if grid_mode and mode in _POINT_MODES:
        arguments.warn(
            f"It is recommended to use mode = grid-{mode} instead of {mode} when grid_mode is True."
        )
    short = not grid_mode
    scales = [
        (size - short) / (count - short) if count != short else 1.0
        for size, count in zip(image.shape, shape, strict=True)
    ]
    half = np.full(image.ndim, 0.5 * bool(grid_mode))
    options = _Options(output, order, mode, cval, prefilter)
    return _resampled(image, Affine(np.diag(scales), half, -half), shape, options)


def rotate(
    input: Any,
    angle: float,
    axes: Any = (1, 0),
    reshape: bool = True,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: Any = 0.0,
    prefilter: bool = True,
) -> Array:
    """The image turned by `angle` degrees in the plane of `axes`. With `reshape`, it all fits."""
    image = as_image(input, output)
    if len(axes := list(axes)) != 2 or any(axis != int(axis) for axis in axes):
        raise ValueError(f"axes must be two integers, not {axes}")
    plane = sorted(arguments.axes_of(list(map(int, axes)), image.ndim))
    cos, sin = _cos_and_sin(float(angle))
    turn = np.array([[cos, sin], [-sin, cos]])
    shape = np.array(image.shape)
    sides = shape[plane]
    if reshape:
        corners = turn @ (sides[:, None] * [[0, 0, 1, 1], [0, 1, 0, 1]])
        shape[plane] = np.ptp(corners, axis=1) + 0.5
    mapping = Affine(np.eye(image.ndim), np.zeros(image.ndim), np.zeros(image.ndim))
    mapping.matrix[np.ix_(plane, plane)] = turn
    mapping.after[plane] = (sides - 1) / 2 - turn @ ((shape[plane] - 1) / 2)
    options = _Options(output, order, mode, cval, prefilter)
    return _resampled(image, mapping, tuple(shape.tolist()), options, tuple(plane))


def _cos_and_sin(degrees: float) -> tuple[float, float]:
    """Exact at right angles."""
    quarters = round(degrees / 90)
    rest = math.radians(degrees - 90 * quarters)
    turned = complex(math.cos(rest), math.sin(rest)) * 1j ** (quarters % 4)
    return turned.real, turned.imag


def _resampled(
    image: Array,
    where: Affine | Array,
    shape: tuple[int, ...],
    options: _Options,
    axes: tuple[int, ...] | None = None,
) -> Array:
    splines.checked_order(options.order)
    if not image.ndim or not shape:
        raise RuntimeError("The image and the result must have at least one axis")
    if min(shape) < 0:
        raise ValueError(f"The result cannot have the shape {shape}")
    axes = tuple(range(image.ndim)) if axes is None else axes
    target = output_for(options.output, image, shape)
    dtype, cval = arguments.part_of(target.dtype), on_host(options.cval)[()]
    if image.dtype.kind != "c":
        return target.deliver(_real(image, where, shape, options, axes, dtype))
    real = _real(image.real, where, shape, options._replace(cval=cval.real), axes, dtype)
    imag = _real(image.imag, where, shape, options._replace(cval=cval.imag), axes, dtype)
    return target.deliver(arguments.joined(real, imag, target.dtype))


def _real(
    image: Array,
    where: Affine | Array,
    shape: tuple[int, ...],
    options: _Options,
    axes: tuple[int, ...],
    dtype: DType,
) -> Array:
    context, layout = context_of(image), dense(shape, dtype)
    boundary, fill = arguments.boundary_of(options.mode), float(options.cval)
    if not layout.size:
        return uninitialised(context, layout)
    if not image.size:
        if boundary is not Boundary.CONSTANT:
            raise ValueError(f"An empty image cannot be extended with mode={options.mode!r}")
        return full(shape, fill, device=image.device).astype(dtype)
    context.check_size(layout.nbytes)
    working, order, padding = arguments.working_dtype(image, dtype), int(options.order), 0
    if options.prefilter and order > 1:
        if options.mode in ("nearest", "grid-constant"):
            padding = _PADDING
            first = tuple(-padding * (axis in axes) for axis in range(image.ndim))
            sizes = [size - 2 * start for size, start in zip(image.shape, first, strict=True)]
            image = extended(image, first, sizes, boundary, fill)
        image = splines.coefficients(image, order, axes, working, options.mode)

    rows = shape if len(shape) > 1 else (1, *shape)
    if isinstance(where, Array):
        where, rows = _whole(where), (layout.size // shape[-1], shape[-1])
    elif len(shape) == 1:
        where = Affine(
            np.pad(where.matrix, ((0, 0), (1, 0))), np.pad(where.before, (1, 0)), where.after
        )
    mode = _POINT_MODES.get(options.mode, boundary)
    with context.lock:
        points = kernels.Points(resident(where), where.dtype) if isinstance(where, Array) else where
        view = View(image.shape, layout_of(image).strides, layout_of(image).offset)
        spline = kernels.Spline(
            resident(image), view, image.dtype, order, axes, mode, fill, padding
        )
        return holding(context, kernels.run(context, spline, points, rows, working, dtype), layout)


def _whole(points: Array) -> Array:
    """In C order, from the start of a buffer."""
    is_whole = points.flags.c_contiguous and not layout_of(points).offset
    return points if is_whole else points.copy("C")
