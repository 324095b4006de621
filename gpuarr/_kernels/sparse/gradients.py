"""Launches the two halves of a step of conjugate gradients; see `cl/sparse/gradients.cl`."""

from __future__ import annotations

import functools
import struct
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..types import DType, ceil_div
from .programs import build, launch, value_defines

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context
    from ..._runtime.programs import Kernel

MOST_TERMS = 1024
"""Every group adds up all terms of a sum for itself, so more are first added by a reduction."""

_CPU_BATCH, _GPU_BATCH = 1 << 13, 4
_STEP = struct.Struct("4q")
_SCALARS = 3


class Terms(NamedTuple):
    """Values that add up to a dot product."""

    buffer: Buffer
    number: int


class Steps:
    """The scalars of one solution. Each vector has `size` elements and starts its buffer."""

    def __init__(self, context: Context, dtype: DType, size: int) -> None:
        self._context, self._dtype, self._size = context, dtype, size
        self._turn, self._advance = (_kernel(context, name, dtype) for name in ("turn", "advance"))
        self._scalars = context.allocate(_SCALARS * dtype.itemsize)
        groups = self._groups(self._advance[1])
        self.squares = Terms(context.allocate(groups * dtype.itemsize), groups)
        """Where `advance` leaves the squared norm of the residual."""

    def _groups(self, group_size: int) -> int:
        return ceil_div(self._size, group_size * _batch(self._context))

    def total(self, step: int, squares: Terms) -> np.generic:
        """Waits for the squared norm, with the bits by which the kernels decide to stop."""
        request = _STEP.pack(0, step, squares.number, squares.number)
        launch(*self._turn, 1, request, *[squares.buffer] * 4, self._scalars)
        found = np.empty(1, self._dtype)
        self._context.download(found, self._scalars)
        return found.real[0]  # type: ignore[no-any-return]

    def turn(self, step: int, rho: Terms, squares: Terms, z: Buffer, p: Buffer) -> None:
        request = _STEP.pack(self._size, step, rho.number, squares.number)
        buffers = rho.buffer, squares.buffer, z, p, self._scalars
        launch(*self._turn, self._groups(self._turn[1]), request, *buffers)

    def advance(self, step: int, limit: np.generic, curvature: Terms, *vectors: Buffer) -> None:
        """The vectors are p, q, x and r."""
        request = _STEP.pack(self._size, step, curvature.number, 0)
        buffers = curvature.buffer, self._scalars, *vectors, self.squares.buffer
        launch(*self._advance, self.squares.number, request, limit, *buffers)


def _batch(context: Context) -> int:
    return _CPU_BATCH if context.capabilities.cpu_kernels else _GPU_BATCH


@functools.lru_cache(maxsize=64)
def _kernel(context: Context, name: str, dtype: DType) -> tuple[Kernel, int]:
    return build(context, name, name, {**value_defines(dtype, dtype), "BATCH": _batch(context)})
