"""Stabilised biconjugate gradients. The reason to stop is worked out on the device."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.array import Array
from ..._core.execution import evaluate
from ..._numpy.creation.arrays import full
from ..._numpy.indexing.selection import where
from .system import System, inner, squared_norm

_CONVERGED, _RUNNING, _RHO_BREAKDOWN, _OMEGA_BREAKDOWN = 0, 1, -10, -11


def bicgstab(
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
