"""Restarted GMRES. The basis is on the device, and the small least-squares problem on the host."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.array import Array
from ..._numpy.creation.arrays import asarray, empty, zeros
from ..._numpy.math.elementwise import sqrt
from .system import System, squared_norm

_USUAL_RESTART = 20


def gmres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[Any], object] | None = None,
    callback_type: str | None = None,
) -> tuple[Array, int]:
    """As `cg`, for any square `A`, by GMRES that restarts after `restart` steps (20).

    `maxiter` counts restarts. With `callback_type="x"` the callback gets the iterate at each
    restart, and with `"pr_norm"` the relative, preconditioned residual at each step. `"legacy"`
    is like that, but makes `maxiter` count steps.
    """
    kind = _callback_kind(callback, callback_type)
    # A callback that gets the iterate runs between cycles, and does not see their steps.
    system = System("gmres", A, b, M, rtol, atol, maxiter, None if kind == "x" else callback)
    x, r = system.start(x0)
    if not system.b_norm:
        return system.b.copy(), 0
    restart = min(_USUAL_RESTART if restart is None else restart, x.size)
    if restart < 1:
        raise ValueError(f"gmres: restart must be at least 1, not {restart}")
    tolerance, residual = system.tolerance, _norm(r)
    if residual < tolerance or not residual:
        return x, 0

    # A cycle sees only the preconditioned residual. Its goal for that is adjusted, as SciPy's is,
    # by whether meeting the last goal was enough for the true residual.
    strictness, steps = 1.0, 0
    goal = _norm(system.precondition(system.b)) * min(1.0, tolerance / system.b_norm)
    basis = empty((restart + 1, x.size), system.dtype, device=x.device)
    for _ in range(system.maxiter):
        problem = _LeastSquares(system.dtype, restart)
        for column in _arnoldi(system, basis, r, steps):
            problem.add(column)
            steps += 1
            if callback is not None and kind != "x":
                callback(problem.residual / system.b_norm)
            is_last = kind == "legacy" and steps == system.maxiter
            if is_last or problem.residual <= goal or problem.is_exhausted:
                break
        weights = asarray(problem.solution(), system.dtype, device=x.device)
        x = x + weights @ basis[: len(weights)]
        r = system.b - system.multiply(x)
        residual = _norm(r)
        if callback is not None and kind == "x":
            callback(x)
        if is_last or residual <= tolerance or problem.is_exhausted:
            break
        if problem.residual <= goal:
            strictness = max(float(np.finfo(system.dtype).eps), strictness / 4)
        else:
            strictness = min(1.0, 1.5 * strictness)
        goal = problem.residual * min(strictness, tolerance / residual)
    return x, 0 if residual <= tolerance else system.maxiter


def _callback_kind(callback: object, kind: str | None) -> str | None:
    if kind not in (None, "x", "pr_norm", "legacy"):
        raise ValueError(f"Unknown callback_type {kind!r}. Pass 'x', 'pr_norm' or 'legacy'.")
    if callback is not None and kind is None:
        warnings.warn(
            "gmres was given a callback without `callback_type`, whose default SciPy will change. "
            "Pass 'x', 'pr_norm', or 'legacy' for today's behaviour.",
            DeprecationWarning,
            stacklevel=3,
        )
    return None if callback is None else kind or "legacy"


def _norm(x: Array) -> float:
    return math.sqrt(squared_norm(x))


def _arnoldi(system: System, basis: Array, r: Array, steps: int) -> Iterator[NDArray[Any]]:
    """Fills `basis` with orthonormal rows, and yields each step's column of the Hessenberg matrix.

    The norm of the preconditioned residual is appended to each. Classical Gram-Schmidt, done
    twice, is as accurate as SciPy's modified form, and takes four products however many rows there
    are. Several steps may run ahead of the caller.
    """
    restart = len(basis) - 1
    columns = zeros((restart, restart + 1), system.dtype, device=r.device)
    w = system.precondition(r)
    first_norm = sqrt(squared_norm(w))
    basis[0] = w / first_norm
    done = 0
    while done < restart:
        end = min(done + system.batch(steps + done), restart)
        for step in range(done, end):
            known = basis[: step + 1]
            w = system.precondition(system.multiply(basis[step]))
            rough = _components(known, w)
            w = w - rough @ known
            correction = _components(known, w)
            w = w - correction @ known
            length = sqrt(squared_norm(w))
            basis[step + 1] = w / length
            columns[step, : step + 1] = rough + correction
            columns[step, step + 1] = length
        for step, column in enumerate(columns[done:end].to_numpy(), done):
            yield np.append(column[: step + 2], first_norm.item())
        done = end


def _components(rows: Array, w: Array) -> Array:
    return (rows @ w.conj()).conj() if w.dtype.kind == "c" else rows @ w


class _LeastSquares:
    """Minimises `norm(beta * e1 - H @ y)` as columns join the Hessenberg matrix `H`.

    Givens rotations keep `H` triangular, and the size of the residual is then known at each step.
    """

    def __init__(self, dtype: np.dtype[Any], most: int) -> None:
        wide = np.promote_types(dtype, float)
        self._epsilon = np.finfo(dtype).eps
        self._triangle, self._side = np.zeros((most, most), wide), np.zeros(most + 1, wide)
        self._rotations: list[tuple[Any, Any]] = []
        self.residual = math.inf
        self.is_exhausted = False
        """The basis cannot grow, so it holds the solution if there is one."""

    @np.errstate(all="ignore")
    def add(self, given: NDArray[Any]) -> None:
        """`given` is the new column, followed by `beta`."""
        step, column, side = len(self._rotations), given[:-1].astype(self._side.dtype), self._side
        if not step:
            side[0] = given[-1]
        self.is_exhausted = bool(abs(column[-1]) <= self._epsilon * np.linalg.norm(column))
        for row, (cosine, sine) in enumerate(self._rotations):
            upper, lower = column[row : row + 2]
            column[row : row + 2] = (
                cosine * upper + sine * lower,
                cosine * lower - sine.conj() * upper,
            )
        upper, lower = column[step], 0 if self.is_exhausted else abs(column[-1])
        length, phase = np.hypot(abs(upper), lower), np.sign(upper) if upper else upper + 1
        cosine, sine = (abs(upper) / length, phase * lower / length) if length else (1, upper)
        self._rotations.append((cosine, sine))
        self._triangle[: step + 1, step] = *column[:step], phase * length
        side[step : step + 2] = cosine * side[step], -sine.conj() * side[step]
        self.residual = float(abs(side[step + 1]))

    @np.errstate(all="ignore")
    def solution(self) -> NDArray[Any]:
        y = self._side[: len(self._rotations)].copy()
        for row in reversed(range(len(y))):
            pivot = self._triangle[row, row]
            y[row] = y[row] / pivot if pivot else 0
            y[:row] -= y[row] * self._triangle[:row, row]
        return y
