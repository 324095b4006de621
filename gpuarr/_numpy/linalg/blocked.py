"""What the large factorisations share: working matrices, products and triangular solves.

All of it runs on the device, and changes views of matrices that only the caller can reach.
"""

from __future__ import annotations

from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.write import resident, writing
from ..._kernels.linalg import blocked as kernels
from ..._kernels.matmul import dispatch
from ..._kernels.matmul.plan import round_up
from ..._kernels.matmul.product import Matrices, Product
from ..creation.arrays import empty
from ..math.elementwise import conj

_LINE_BYTES = 128


def workspace(like: Array, rows: int, columns: int) -> Array:
    """An unset matrix with contiguous columns, of the dtype and on the device of `like`.

    Long columns are an odd number of cache lines apart, so that a row is not all in one cache set.
    """
    line = _LINE_BYTES // like.dtype.itemsize
    height = rows if rows <= 4 * line else round_up(rows, line) | line
    return empty((columns, height), like.dtype, device=like.device).T[:rows]


def working_copy(a: Array) -> Array:
    copy = workspace(a, *a.shape)
    copy[...] = a
    return copy


def as_matrix(a: Array) -> kernels.Matrix:
    """For a kernel that reads it, or that runs inside `writing(a)`."""
    layout, context = layout_of(a), context_of(a)
    return kernels.Matrix(
        context, layout.dtype, resident(a), layout.offset, *layout.strides, *layout.shape
    )


def conjugated(a: Array) -> Array:
    return conj(a) if a.dtype.kind == "c" else a


def first_half(size: int, unit: int) -> int:
    """Where to cut `size`, which is more than `unit`, so that only the last piece is ragged."""
    return round_up(size // 2, unit)


def multiply(c: Array, a: Array, b: Array, *, subtract: bool = False) -> None:
    """`c[...] = a @ b`, or `c -= a @ b`, where `c` shares no element with the operands.

    Blocks of one matrix interleave in memory, so `gemm` would copy the operands to be safe.
    """
    context = context_of(c)
    rows, columns = c.shape
    product = Product(c.dtype, 1, rows, columns, a.shape[1], _placed(a), _placed(b), _placed(c))
    if subtract:
        product = product._replace(alpha=-1, beta=1)
    with context.lock:
        inputs = resident(a), resident(b)
        with writing(c) as output:
            dispatch.multiply(context, product, (*inputs, output))


def _placed(a: Array) -> Matrices:
    row_stride, column_stride = layout_of(a).strides
    return Matrices(None, layout_of(a).offset, 0, row_stride, column_stride)


def solve_triangular(
    t: Array, b: Array, *, is_lower: bool, has_unit_diagonal: bool = False
) -> None:
    """Replace `b` by the solution of `t @ x = b`. Only one triangle of `t` is read.

    Diagonal blocks are solved by substitution. Multiplying by their inverses would be faster, but
    is not backward stable.
    """
    size = len(t)
    largest = kernels.largest_triangle(context_of(b), b.dtype)
    if size <= largest:
        if not is_lower:
            t, b = t[::-1, ::-1], b[::-1]
        with writing(b):
            return kernels.substitute(as_matrix(t), as_matrix(b), has_unit_diagonal)
    half = first_half(size, largest)
    early, late = slice(half), slice(half, size)
    if not is_lower:
        early, late = late, early
    solve_triangular(
        t[early, early], b[early], is_lower=is_lower, has_unit_diagonal=has_unit_diagonal
    )
    multiply(b[late], t[late, early], b[early], subtract=True)
    solve_triangular(t[late, late], b[late], is_lower=is_lower, has_unit_diagonal=has_unit_diagonal)
