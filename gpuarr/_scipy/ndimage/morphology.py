"""Erosion and dilation, of binary and of grey images. Both are minimum and maximum filters."""

from __future__ import annotations

import itertools
import operator
from typing import Any

import numpy as np

from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from ..._kernels.ndimage.window import Reducer, Reduction
from ..._numpy.creation.arrays import full
from ..._numpy.indexing.selection import where
from . import arguments
from .arguments import as_real_image, axes_of, for_each, on_host, output_for
from .ranks import extreme
from .sliding import slide

_STEPS_BETWEEN_CHECKS = 8
"""Asking whether an image still changes waits for the device."""


def generate_binary_structure(rank: int, connectivity: int) -> Array:
    """The cube of side 3 in which the centre's neighbours differ along up to so many axes."""
    return as_array(neighbourhood(rank, connectivity))


def neighbourhood(rank: int, connectivity: int) -> Any:
    """`generate_binary_structure` on the host."""
    distances = abs(np.indices([3] * rank) - 1).sum(0)
    return np.asarray(distances <= max(1, connectivity))


def binary_erosion(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    mask: Any = None,
    output: Any = None,
    border_value: int = 0,
    origin: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """Where the image is nonzero under all of `structure`.

    Only pixels within `mask` change. With `iterations` below 1 it repeats until none does.
    """
    return _binary(False, input, structure, iterations, mask, output, border_value, origin, axes)


def binary_dilation(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    mask: Any = None,
    output: Any = None,
    border_value: int = 0,
    origin: Any = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """Where the image is nonzero under any of the reflected `structure`; see `binary_erosion`."""
    return _binary(True, input, structure, iterations, mask, output, border_value, origin, axes)


def binary_opening(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Any = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """An erosion and then a dilation, which removes small objects."""
    eroded = _binary(False, input, structure, iterations, mask, None, border_value, origin, axes)
    return _binary(True, eroded, structure, iterations, mask, output, border_value, origin, axes)


def binary_closing(
    input: Any,
    structure: Any = None,
    iterations: int = 1,
    output: Any = None,
    origin: Any = 0,
    mask: Any = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Any = None,
) -> Array:
    """A dilation and then an erosion, which fills small holes."""
    dilated = _binary(True, input, structure, iterations, mask, None, border_value, origin, axes)
    return _binary(False, dilated, structure, iterations, mask, output, border_value, origin, axes)


def grey_erosion(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The minimum of the pixels around each pixel, less `structure`."""
    _check_given(size, footprint, structure)
    return extreme(False, input, size, footprint, structure, output, mode, cval, origin, axes)


def grey_dilation(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """The maximum of the pixels around each pixel, plus `structure`. The window is reflected."""
    _check_given(size, footprint, structure)
    image = as_real_image(input, footprint, structure, output)
    count = len(axes_of(axes, image.ndim))
    footprint, structure = (
        None if each is None else np.flip(on_host(each)) for each in (footprint, structure)
    )
    box = structure if footprint is None else footprint
    shape = for_each(size if box is None else box.shape, count, "size")
    origin = arguments.mirrored(shape, for_each(origin, count, "origin"))
    return extreme(True, image, size, footprint, structure, output, mode, cval, origin, axes)


def grey_opening(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """An erosion and then a dilation, which removes narrow peaks."""
    eroded = grey_erosion(input, size, footprint, structure, None, mode, cval, origin, axes=axes)
    return grey_dilation(eroded, size, footprint, structure, output, mode, cval, origin, axes=axes)


def grey_closing(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    structure: Any = None,
    output: Any = None,
    mode: Any = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
) -> Array:
    """A dilation and then an erosion, which fills narrow valleys."""
    dilated = grey_dilation(input, size, footprint, structure, None, mode, cval, origin, axes=axes)
    return grey_erosion(dilated, size, footprint, structure, output, mode, cval, origin, axes=axes)


def _check_given(size: Any, footprint: Any, structure: Any) -> None:
    if size is None and footprint is None and structure is None:
        raise ValueError("size, footprint or structure must be given")


def _binary(
    dilates: bool,
    input: Any,
    structure: Any,
    iterations: int,
    mask: Any,
    output: Any,
    border_value: int,
    origin: Any,
    axes: Any,
) -> Array:
    iterations = operator.index(iterations)
    image = as_real_image(input, structure, mask, output).astype(bool, copy=False)
    is_array = isinstance(output, Array | np.ndarray)  # SciPy ignores a dtype here.
    target, axes = output_for(output if is_array else None, image), axes_of(axes, image.ndim)
    box = neighbourhood(len(axes), 1) if structure is None else on_host(structure, bool)
    box, origins = arguments.spread(box, origin, axes, image.ndim, "structure")
    if dilates:
        box, origins = np.asarray(np.flip(box)), arguments.mirrored(box.shape, origins)
    window = arguments.window_of(
        box.shape, origins, np.flatnonzero(box), "constant", bool(border_value)
    )
    how = Reduction(Reducer.EXTREME, image.dtype, image.dtype, dilates)
    if mask is not None:
        mask = as_arrays(image, mask)[1].astype(bool, copy=False)
        if mask.shape != image.shape:
            raise RuntimeError(f"mask has shape {mask.shape}, but the image {image.shape}")

    for step in itertools.count(1):
        before = image
        if box.any():
            image = slide(before, window, how)
        else:
            image = full(image.shape, not dilates, device=image.device)
        if mask is not None:
            image = where(mask, image, before)
        if step == iterations or (step % _STEPS_BETWEEN_CHECKS == 0 and (image == before).all()):
            break
    return target.deliver(image)
