"""Products and diagonals, in the forms that `numpy.linalg` gives them."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

from numpy.lib.array_utils import normalize_axis_index
from numpy.linalg import LinAlgError
from numpy.typing import DTypeLike

from ..._core.array import Array
from ..._core.operations import as_arrays
from ..creation import diagonals
from ..creation.arrays import full_like
from ..ufuncs.output import check_has_dtype, deliver
from . import tensor_products as linear_algebra
from . import vector_products
from .operands import as_squares
from .square import inv


def diagonal(x: Any, /, *, offset: int = 0) -> Array:
    """A read-only view of a diagonal of each matrix."""
    return diagonals.diagonal(x, offset, -2, -1)


def trace(x: Any, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum along a diagonal of each matrix."""
    return diagonals.trace(x, offset, -2, -1, dtype)


def outer(x1: Any, x2: Any, /) -> Array:
    """The outer product of two vectors."""
    a, b = as_arrays(x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"Input arrays must be one-dimensional, not {a.shape} and {b.shape}")
    return linear_algebra.outer(a, b)


def cross(x1: Any, x2: Any, /, *, axis: int = -1) -> Array:
    """The cross product of the vectors of length 3 along `axis`. The other axes broadcast."""
    arrays = as_arrays(x1, x2)
    lengths = [each.shape[normalize_axis_index(axis, each.ndim)] for each in arrays]
    if lengths != [3, 3]:
        raise ValueError(f"cross takes vectors of length 3, not {lengths[0]} and {lengths[1]}")
    return vector_products.cross(arrays[0], arrays[1], axis=axis)


def matrix_power(a: Any, n: int) -> Array:
    """Each matrix to an integer power, by repeated squaring. A negative one inverts first."""
    base, exponent = as_squares(a), operator.index(n)
    if exponent == 0:
        identity = diagonals.eye(base.shape[-1], dtype=base.dtype, device=base.device)
        return full_like(base, identity)
    if exponent < 0:
        base = inv(base)
    result = base
    for bit in f"{abs(exponent):b}"[1:]:
        result = result @ result @ base if bit == "1" else result @ result
    return result


def multi_dot(arrays: Sequence[Any], *, out: Array | None = None) -> Array:
    """The product of matrices, in the cheapest order. The first and last may be vectors."""
    factors = as_arrays(*arrays)
    if len(factors) < 2:
        raise ValueError("Expecting at least two arrays.")
    if len(factors) == 2:
        return linear_algebra.dot(factors[0], factors[1], out)
    first, *middle, last = factors
    if any(each.ndim != 2 for each in middle) or not {first.ndim, last.ndim} <= {1, 2}:
        raise LinAlgError("multi_dot takes matrices; only the first and the last may be vectors")
    sides = [first.shape[0] if first.ndim == 2 else 1, *(len(each) for each in factors[1:])]
    sides.append(last.shape[1] if last.ndim == 2 else 1)
    check_has_dtype(out, linear_algebra.common_dtype(factors), "multi_dot")
    return deliver(_multiply(factors, _cheapest_order(sides)), out)


def _cheapest_order(sides: Sequence[int]) -> Any:
    """Nested pairs of the factors' numbers. Factor `i` has the shape `sides[i : i + 2]`."""

    @functools.cache
    def best(start: int, stop: int) -> tuple[int, Any]:
        if stop - start == 1:
            return 0, start
        choices = []
        for cut in range(start + 1, stop):
            (left_cost, left), (right_cost, right) = best(start, cut), best(cut, stop)
            cost = left_cost + right_cost + sides[start] * sides[cut] * sides[stop]
            choices.append((cost, (left, right)))
        return min(choices, key=operator.itemgetter(0))

    return best(0, len(sides) - 1)[1]


def _multiply(factors: Sequence[Array], order: Any) -> Array:
    if isinstance(order, int):
        return factors[order]
    return _multiply(factors, order[0]) @ _multiply(factors, order[1])
