"""The work that is timed, as plain NumPy code that runs under either library."""

from __future__ import annotations

from typing import Any


def jacobi_step(u: Any, f: Any, ax: float, ay: float, b: float, omega: float) -> float:
    """One relaxation of the Helmholtz equation, in place. Returns the squared residual."""
    old = u.copy()
    r = (
        ax * (old[:-2, 1:-1] + old[2:, 1:-1])
        + ay * (old[1:-1, :-2] + old[1:-1, 2:])
        + b * old[1:-1, 1:-1]
        - f[1:-1, 1:-1]
    ) / b
    u[1:-1, 1:-1] = old[1:-1, 1:-1] - omega * r
    return float((r * r).sum())


def smooth_step(a: Any, b: Any) -> None:
    """A weighted 9-point average of the interior of `b` goes into `a`, and from there to `b`."""
    a[1:-1, 1:-1] = (
        0.25 * b[1:-1, 1:-1]
        + 0.125 * (b[:-2, 1:-1] + b[2:, 1:-1] + b[1:-1, :-2] + b[1:-1, 2:])
        + 0.0625 * (b[:-2, :-2] + b[:-2, 2:] + b[2:, :-2] + b[2:, 2:])
    )
    b[1:-1, 1:-1] = a[1:-1, 1:-1]
