"""The request that every matmul kernel serves."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from ..._runtime.context import Buffer

Precision = Literal["ieee", "split", "tf32"]
Buffers: TypeAlias = "tuple[Buffer, Buffer, Buffer]"
"""Of `a`, `b` and `c`, beside a product that holds none so that it can be a cache's key."""
Shifts: TypeAlias = tuple[int, int, int]
"""Elements to add to the offsets of `a`, `b` and `c`, so that a new offset needs no new plan.

Each is a multiple of `ALIGNMENT`.
"""

NO_SHIFTS = 0, 0, 0
ALIGNMENT = 4
"""The most elements that a kernel loads at once. A plan depends on an offset only modulo this."""

_OFFSETS = struct.Struct("=q24sq24sq")


class Matrices(NamedTuple):
    """A stack of matrices in a buffer. The numbers count elements; strides may be 0 or negative."""

    buffer: Buffer
    offset: int
    batch_stride: int
    row_stride: int
    column_stride: int

    def transposed(self) -> Matrices:
        return self._replace(row_stride=self.column_stride, column_stride=self.row_stride)


class Product(NamedTuple):
    """`c = alpha * a @ b + beta * c` for `batch` stacked (m, k) and (k, n) matrices of one dtype.

    No size is 0, `c` overlaps neither operand, and with `beta == 0` it is never read.
    """

    dtype: np.dtype[Any]
    batch: int
    m: int
    n: int
    k: int
    a: Matrices
    b: Matrices
    c: Matrices
    alpha: complex = 1
    beta: complex = 0
    precision: Precision = "ieee"

    def transposed(self) -> Product:
        """The same work, written as `c.T = b.T @ a.T`."""
        a, b, c = self.b.transposed(), self.a.transposed(), self.c.transposed()
        return self._replace(m=self.n, n=self.m, a=a, b=b, c=c)


def shifted(request: bytes, start: int, shifts: Shifts) -> bytes:
    """A kernel's struct with `shifts` added to the three `Matrices` from byte `start` on."""
    if shifts == NO_SHIFTS:
        return request
    a, a_strides, b, b_strides, c = _OFFSETS.unpack_from(request, start)
    middle = _OFFSETS.pack(a + shifts[0], a_strides, b + shifts[1], b_strides, c + shifts[2])
    return request[:start] + middle + request[start + _OFFSETS.size :]
