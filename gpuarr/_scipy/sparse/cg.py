"""Conjugate gradients. With a sparse matrix, a step is three launches."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..._core.access import context_of, layout_of
from ..._core.array import Array
from ..._core.layout import dense
from ..._core.operations import holding
from ..._core.write import resident, writing
from ..._kernels.sparse.gradients import MOST_TERMS, Steps, Terms
from ..._numpy.creation.arrays import empty_like
from .system import System, inner

if TYPE_CHECKING:
    from ..._runtime.context import Buffer


def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Array], object] | None = None,
) -> tuple[Array, int]:
    """Solve `A @ x = b` by conjugate gradients, for a Hermitian positive definite `A`.

    Returns `x`, and 0 if the residual fell below `max(rtol * norm(b), atol)`, or else `maxiter`.
    `M` approximates the inverse of `A`. `callback(x)` follows each step.
    """
    system = System("cg", A, b, M, rtol, atol, maxiter, callback)
    x, r = system.start(x0)
    if not system.b_norm:
        return system.b.copy(), 0
    steps, p = Steps(context_of(x), x.dtype, x.size), empty_like(x)
    limit, squares, next_wait = system.squared_tolerance, _dot(r, r), 0
    for step in range(system.maxiter):
        if step >= next_wait or step == system.maxiter - 1:
            if steps.total(step, squares) < limit:
                return x, 0
            next_wait = step + system.batch(step)
        z = system.precondition(r)
        rho, z_buffer = _dot(r, z) if system.is_preconditioned else squares, _buffer(z)
        with writing(p) as p_buffer:
            steps.turn(step, rho, squares, z_buffer, p_buffer)
        q_buffer, curvature = _product(system, p)
        p_buffer = resident(p)
        with writing(x) as x_buffer, writing(r) as r_buffer:
            steps.advance(step, limit, curvature, p_buffer, q_buffer, x_buffer, r_buffer)
        squares = _few(steps.squares, x)
        if callback is not None:
            callback(x)
    return x, system.maxiter


def _product(system: System, p: Array) -> tuple[Buffer, Terms]:
    """`q = A @ p` and `vdot(p, q)`. The kernel of a sparse product gives both."""
    if (rows := system.sparse_rows()) is None:
        q = system.multiply(p)
        return _buffer(q), _dot(p, q)
    buffer, terms = rows[0].times_and_dot(rows[1], p)
    return buffer, _few(terms, p)


def _dot(a: Array, b: Array) -> Terms:
    return Terms(_buffer(inner(a, b)), 1)


def _few(terms: Terms, like: Array) -> Terms:
    if terms.number <= MOST_TERMS:
        return terms
    values = holding(context_of(like), terms.buffer, dense((terms.number,), like.dtype))
    return Terms(_buffer(values.sum()), 1)


def _buffer(array: Array) -> Buffer:
    """One that starts with the elements."""
    layout = layout_of(array)
    is_ready = not layout.offset and layout.is_dense(tuple(range(array.ndim)))
    return resident(array if is_ready else array.copy())
