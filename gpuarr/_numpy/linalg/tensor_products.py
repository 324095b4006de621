"""The products that are a matmul, or a multiplication and a sum, of rearranged operands."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from ..._core import dtypes
from ..._core.access import with_access
from ..._core.array import SCALAR, Array
from ..._core.operations import as_arrays
from ..._core.products import as_reduction
from ..._kernels.types import DType, value_dtype
from ..data_types.casting import astype
from ..manipulation.orders import in_order
from ..manipulation.shapes import moveaxis, reshape, transpose
from ..math.elementwise import conj, multiply
from ..statistics import reductions as statistics
from ..ufuncs.attributes import generalised_ufunc
from ..ufuncs.output import check_has_dtype, deliver
from .core_axes import generalised
from .matmul import matmul

Axes = int | Sequence[int]


def dot(a: Any, b: Any, out: Array | None = None) -> Array:
    """The sum of products over the last axis of `a` and the second to last of `b`."""
    if type(a) is not Array or type(b) is not Array:
        a, b = as_arrays(a, b)
    if out is None and (product := as_reduction(a, b)) is not None:
        return product
    if out is not None:
        check_has_dtype(out, common_dtype([a, b]), "dot")
    if not a.ndim or not b.ndim:
        return deliver(in_order(multiply(a, b)), out)
    if b.ndim <= 2:
        return matmul(a, b, out)
    return deliver(tensordot(a, b, axes=(-1, -2)), out)


def inner(a: Any, b: Any, /) -> Array:
    """The sum of products over the last axes of both."""
    a, b = as_arrays(a, b)
    return dot(a, b.mT if a.ndim and b.ndim > 1 else b)


def vdot(a: Any, b: Any, /) -> Array:
    """The sum of `conj(a) * b` over all elements."""
    return vecdot(*(reshape(each, -1) for each in as_arrays(a, b)))


def kron(a: Any, b: Any) -> Array:
    """The Kronecker product: a block `a[i, j] * b` for each element of `a`."""
    a, b = as_arrays(a, b)
    ndim = max(a.ndim, b.ndim)
    pairs = list(zip(*((1,) * (ndim - each.ndim) + each.shape for each in (a, b)), strict=True))
    blocks = reshape(a, [size for count, _ in pairs for size in (count, 1)])
    within = reshape(b, [size for _, length in pairs for size in (1, length)])
    return reshape(multiply(blocks, within), [count * length for count, length in pairs])


def outer(a: Any, b: Any, out: Array | None = None) -> Array:
    """Every element of `a` times every element of `b`. Like any multiplication, it is fused."""
    a, b = as_arrays(a, b)
    return deliver(multiply(reshape(a, -1)[:, None], reshape(b, -1)), out)


@generalised_ufunc
def vecdot(
    x1: Any,
    x2: Any,
    /,
    out: Array | None = None,
    *,
    axis: int = -1,
    keepdims: bool = False,
    **options: Any,
) -> Array:
    """The sum of `conj(x1) * x2` along `axis`. The other axes broadcast; see also `matmul`."""
    if keepdims or options:
        options = {"axes": [axis] * (2 + keepdims)} | options
        if keepdims and len(options["axes"]) == 2:
            options["axes"] = [*options["axes"], -1]

        def product(a: Array, b: Array) -> Array:
            return vecdot(a, b)[..., None] if keepdims else vecdot(a, b)

        return generalised(product, "vecdot", (1, 1, int(keepdims)), (x1, x2), out, **options)
    a, b = (moveaxis(x, normalize_axis_index(axis, x.ndim), -1) for x in as_arrays(x1, x2))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"vecdot: the vectors have lengths {a.shape[-1]} and {b.shape[-1]}")
    return deliver(sum_of_products(conj(a) if a.dtype.kind == "c" else a, b, -1), out)


def tensordot(a: Any, b: Any, axes: int | Sequence[Axes] = 2) -> Array:
    """The sum of products over pairs of axes.

    `axes` is two lists that pair the axes of `a` with those of `b`, or a number N for the last N
    of `a` and the first N of `b`.
    """
    a, b = as_arrays(a, b)
    summed_a, summed_b = _paired_axes(axes, a.ndim, b.ndim)
    lengths_a, lengths_b = [a.shape[d] for d in summed_a], [b.shape[d] for d in summed_b]
    if lengths_a != lengths_b:
        raise ValueError(
            f"shape-mismatch for sum: the axes have lengths {lengths_a} and {lengths_b}"
        )
    a = transpose(a, [d for d in range(a.ndim) if d not in summed_a] + summed_a)
    b = transpose(b, summed_b + [d for d in range(b.ndim) if d not in summed_b])
    return contract(a, b, stacked=0, summed=len(summed_a))


def contract(a: Array, b: Array, *, stacked: int, summed: int) -> Array:
    """Multiply `a`, with axes (stacked, rows, summed), and `b`, with (stacked, summed, columns).

    Each of those stands for any number of axes. The result has (stacked, rows, columns).
    """
    stack, rows = a.shape[:stacked], a.shape[stacked : a.ndim - summed]
    depth, columns = math.prod(a.shape[a.ndim - summed :]), b.shape[stacked + summed :]
    a = reshape(a, (*stack, math.prod(rows), depth))
    b = reshape(b, (*stack, depth, math.prod(columns)))
    return reshape(matmul(a, b), stack + rows + columns)


def sum_of_products(a: Array, b: Array, axis: int | tuple[int, ...]) -> Array:
    """One fused reduction. As in matmul, float16 is rounded only at the end."""
    dtype = common_dtype([a, b])
    wide = value_dtype(dtype)
    products = multiply(astype(a, wide, copy=False), astype(b, wide, copy=False))
    return finished(statistics.sum(products, axis, wide), dtype)


def common_dtype(arrays: Sequence[Array]) -> DType:
    common = np.result_type(*(each.dtype for each in arrays))
    return dtypes.narrowed(common, arrays[0].device.has_float64)


def finished(result: Array, dtype: DType) -> Array:
    """A newly computed result in `dtype`; where NumPy returns a scalar, it acts as one."""
    result = astype(result, dtype, copy=False)
    return result if result.ndim else with_access(result, SCALAR)


def _paired_axes(axes: Any, ndim_a: int, ndim_b: int) -> tuple[list[int], list[int]]:
    if isinstance(axes, int | np.integer):
        if not 0 <= axes <= min(ndim_a, ndim_b):
            raise ValueError(
                f"cannot sum over {axes} axes of arrays with {ndim_a} and {ndim_b} dimensions"
            )
        return list(range(ndim_a - axes, ndim_a)), list(range(axes))
    if len(axes) != 2:
        raise ValueError(
            f"axes must be a number, or a pair with the axes of a and of b, not {axes}"
        )
    return list(normalize_axis_tuple(axes[0], ndim_a)), list(normalize_axis_tuple(axes[1], ndim_b))
