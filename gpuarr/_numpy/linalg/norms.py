"""Norms of vectors and matrices. Those without singular values are fused reductions."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.linalg import LinAlgError

from ..._core.array import Array
from ..._core.operations import as_array
from ..._kernels.types import DType, value_dtype
from ..data_types.casting import astype
from ..indexing.selection import where
from ..manipulation.shapes import expand_dims, moveaxis
from ..math.elementwise import absolute, isnan, sqrt, square
from ..ufuncs.reduce import Axes, Axis
from .operands import as_matrices, as_squares, promoted, real_dtype, working_dtype
from .orthogonal import svdvals
from .square import try_inverse
from .tensor_products import finished

_FROBENIUS = (None, "fro", "f")


def vector_norm(x: Any, /, *, axis: Axis = None, keepdims: bool = False, ord: Any = 2) -> Array:
    """The norm of order `ord` over any axes; by default over all."""
    array, dtype = _prepared(x)
    axes = normalize_axis_tuple(range(array.ndim) if axis is None else axis, array.ndim)
    return _delivered(_vector_norm(array, axes, _order(ord)), dtype, axes, keepdims)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: Any = "fro") -> Array:
    """The norm of each matrix. `ord` is `"fro"`, `"nuc"`, or 1, 2 or `inf` with either sign."""
    return norm(x, ord, (-2, -1), keepdims)


def norm(x: Any, ord: Any = None, axis: Axis = None, keepdims: bool = False) -> Array:
    """`vector_norm` over one axis or `matrix_norm` over two; by default, the 2-norm of all."""
    if axis is None and ord is None:
        return vector_norm(x, keepdims=keepdims)
    array, dtype = _prepared(x)
    axes = normalize_axis_tuple(range(array.ndim) if axis is None else axis, array.ndim)
    if len(axes) not in (1, 2):
        raise ValueError(
            f"Improper number of dimensions to norm: {len(axes)}. "
            "Name one or two with axis=, or use vector_norm."
        )
    measure = _vector_norm if len(axes) == 1 else _matrix_norm
    return _delivered(measure(array, axes, _order(ord)), dtype, axes, keepdims)


def cond(x: Any, p: Any = None) -> Array:
    """The condition number of each matrix in the norm of order `p`; by default 2."""
    matrices, order = promoted(as_matrices(x)), _order(p)
    if 0 in matrices.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    if order in (None, 2, -2):
        s = svdvals(matrices)
        ratio = s[..., -1] / s[..., 0] if order == -2 else s[..., 0] / s[..., -1]
    else:
        inverses, are_regular = try_inverse(as_squares(matrices))
        product = matrix_norm(matrices, ord=order) * matrix_norm(inverses, ord=order)
        ratio = where(are_regular, product, math.nan)
    is_singular = isnan(ratio) & ~isnan(matrices).any((-2, -1))
    return finished(where(is_singular, math.inf, ratio), ratio.dtype)


def sum_of_squares(array: Array, axes: Axes) -> Array:
    is_complex = array.dtype.kind == "c"
    return (square(array.real) + square(array.imag) if is_complex else square(array)).sum(axes)


def _prepared(x: Any) -> tuple[Array, DType]:
    """The operand in the dtype of the sums, and the dtype of its norm."""
    array = as_array(x)
    dtype = array.dtype if array.dtype == np.float16 else working_dtype(array)
    return astype(array, value_dtype(dtype), copy=False), real_dtype(dtype)


def _order(order: Any) -> str | float | None:
    if order is None:
        return None
    return order.strip().lower() if isinstance(order, str) else float(order)


def _delivered(norms: Array, dtype: DType, axes: Axes, keepdims: bool) -> Array:
    return finished(expand_dims(norms, axes) if keepdims else norms, dtype)


def _vector_norm(array: Array, axes: Axes, order: str | float | None) -> Array:
    if isinstance(order, str):
        raise ValueError(f"Invalid norm order {order!r} for vectors. Pass a number or inf.")
    if order is None or order == 2:
        return sqrt(sum_of_squares(array, axes))
    if order == 0:
        return (array != 0).sum(axes)
    if order == 1:
        return absolute(array).sum(axes)
    if math.isinf(order):
        return _extreme(absolute(array), axes, order)
    return (absolute(array) ** order).sum(axes) ** (1 / order)


def _matrix_norm(array: Array, axes: Axes, order: str | float | None) -> Array:
    if order in _FROBENIUS:
        return _vector_norm(array, axes, 2)
    matrices = moveaxis(array, axes, (-2, -1))
    if order == "nuc":
        return svdvals(matrices).sum(-1)
    if not isinstance(order, float) or abs(order) not in (1, 2, math.inf):
        raise ValueError(
            f"Invalid norm order {order!r} for matrices. "
            "Pass 'fro', 'nuc', or 1, 2 or inf with either sign."
        )
    if abs(order) == 2:
        return _extreme(svdvals(matrices), -1, order)
    return _extreme(absolute(matrices).sum(-2 if abs(order) == 1 else -1), -1, order)


def _extreme(sizes: Array, axis: Axis, order: float) -> Array:
    """The largest for a positive order, and the smallest for a negative one."""
    return sizes.max(axis, initial=None if sizes.size else 0) if order > 0 else sizes.min(axis)
