"""Equations whose matrix has several axes for its rows and for its columns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from numpy.linalg import LinAlgError

from ..._core.array import Array
from ..._core.operations import as_array, as_arrays
from ..manipulation.shapes import moveaxis
from .square import inv, solve


def tensorsolve(a: Any, b: Any, axes: Sequence[int] | None = None) -> Array:
    """The `x` with `tensordot(a, x, x.ndim) == b`. First, the `axes` of `a` move to its end."""
    tensor, right = as_arrays(a, b)
    if axes is not None:
        tensor = moveaxis(tensor, axes, range(-len(axes), 0))
    shape = tensor.shape[right.ndim - tensor.ndim :]
    side = math.prod(shape)
    if tensor.size != side * side:
        raise LinAlgError("The first b.ndim axes of a must have as many elements as its others")
    return solve(tensor.reshape(side, side), right.reshape(-1)).reshape(shape)


def tensorinv(a: Any, ind: int = 2) -> Array:
    """The inverse with respect to `tensordot` over `ind` axes."""
    tensor = as_array(a)
    if ind <= 0:
        raise ValueError(f"ind must be positive, not {ind}")
    rows, columns = tensor.shape[:ind], tensor.shape[ind:]
    return inv(tensor.reshape(math.prod(columns), -1)).reshape(columns + rows)
