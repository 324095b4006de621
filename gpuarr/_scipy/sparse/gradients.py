"""The solvers with short recurrences: conjugate gradients, and BiCGSTAB.

Their scalars stay on the device, and so does the decision to stop: from then on a step leaves the
solution as it is. The host can therefore run several steps before it asks, and still return the
iterate at which SciPy would have stopped.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.array import Array
from ..._core.execution import evaluate
from ..._numpy.creation.arrays import full
from ..._numpy.indexing.selection import where
from .system import System, inner, squared_norm

Callback = Callable[[Array], object]

_CONVERGED, _RUNNING, _RHO_BREAKDOWN, _OMEGA_BREAKDOWN = 0, 1, -10, -11


def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
) -> tuple[Array, int]:
    """Solve `A @ x = b` by conjugate gradients, for a Hermitian positive definite `A`.

    Returns `x`, and 0 if the residual fell below `max(rtol * norm(b), atol)`, or else `maxiter`.
    `M` approximates the inverse of `A`. `callback(x)` follows each step.
    """
    system = System("cg", A, b, M, rtol, atol, maxiter, callback)
    x, r = system.start(x0)
    if not system.b_norm:
        return system.b.copy(), 0
    limit, residual = system.squared_tolerance, squared_norm(r)
    p, last_rho, next_wait = r, residual, 0
    for step in range(system.maxiter):
        if step >= next_wait or step == system.maxiter - 1:
            if residual.item() < limit:
                return x, 0
            next_wait = step + system.batch(step)
        z = system.precondition(r)
        rho = inner(r, z) if system.is_preconditioned else residual
        p = z + (rho / last_rho) * p if step else z.copy()
        evaluate(p, x)  # The last step's change to x reads the old p too.
        q, curvature = system.multiply_and_dot(p)
        alpha, is_done = rho / curvature, residual < limit
        x = where(is_done, x, x + alpha * p)
        r[...] = where(is_done, r, r - alpha * q)  # The reduction's kernel stores it.
        residual, last_rho = squared_norm(r), rho
        if callback is not None:
            callback(x)
    return x, system.maxiter


def bicgstab(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callback | None = None,
) -> tuple[Array, int]:
    """As `cg`, for any square `A`, by stabilised biconjugate gradients.

    After a breakdown, the second result is negative.
    """
    system = System("bicgstab", A, b, M, rtol, atol, maxiter, callback)
    x, r = system.start(x0)
    if not system.b_norm:
        return system.b.copy(), 0
    limit, tiny = system.squared_tolerance, np.finfo(system.dtype).eps ** 2
    shadow, status = r.copy(), full((), _RUNNING, np.int32, device=r.device)
    p = v = r
    last_rho = alpha = omega = full((), 1, system.dtype, device=r.device)
    next_wait = 0
    for step in range(system.maxiter):
        rho = inner(shadow, r)
        status = _stopped(status, squared_norm(r) < limit, _CONVERGED)
        status = _stopped(status, abs(rho) < tiny, _RHO_BREAKDOWN)
        status = _stopped(status, abs(omega) < tiny, _OMEGA_BREAKDOWN)
        if step >= next_wait:
            if (info := status.item()) != _RUNNING:
                return x, info
            next_wait = step + system.batch(step)
        p = r + (rho / last_rho) * (alpha / omega) * (p - omega * v) if step else r.copy()
        evaluate(p)
        p_hat = system.precondition(p)
        v = system.multiply(p_hat)
        projection = inner(shadow, v)
        alpha, status = rho / projection, _stopped(status, projection == 0, _OMEGA_BREAKDOWN)
        evaluate(alpha, status)
        x = where(status == _RUNNING, x + alpha * p_hat, x)
        s = r.copy()
        s[...] = r - alpha * v  # The reduction's kernel stores it.
        status = _stopped(status, squared_norm(s) < limit, _CONVERGED)
        if system.is_watched and (info := status.item()) != _RUNNING:
            return x, info
        s_hat = system.precondition(s)
        t = system.multiply(s_hat)
        omega, last_rho = inner(t, s) / squared_norm(t), rho
        evaluate(omega, status)
        x, r = where(status == _RUNNING, x + omega * s_hat, x), s - omega * t
        evaluate(x, r)
        if callback is not None:
            callback(x)
    info = status.item()
    return x, system.maxiter if info == _RUNNING else info


def _stopped(status: Array, condition: Array, reason: int) -> Array:
    """The first reason to stop is the one that stays."""
    return where((status == _RUNNING) & condition, np.int32(reason), status)
