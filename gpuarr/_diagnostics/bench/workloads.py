"""The work that is timed, as plain NumPy code. `xp` is either `numpy` or `gpuarr`."""

from __future__ import annotations

from typing import Any, TypeAlias

Results: TypeAlias = tuple[Any, ...]
"""What a workload leaves behind. Each is compared with NumPy's."""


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


def sqrt(xp: Any, x: Any) -> Results:
    return (xp.sqrt(x),)


def sqrt_in_place(xp: Any, x: Any) -> Results:
    return (xp.sqrt(x, out=x),)


def multiply(xp: Any, a: Any, b: Any) -> Results:
    return (a * b,)


def copy(xp: Any, source: Any, target: Any) -> Results:
    xp.copyto(target, source)  # gpuarr's `source.copy()` would only share the bytes.
    return (target,)


def matmul(xp: Any, a: Any, b: Any) -> Results:
    return (a @ b,)


def trig(xp: Any, a: Any) -> Results:
    return (xp.sin(a) ** 2 + xp.cos(a) ** 2,)


def jacobi(xp: Any, u: Any, f: Any, *, steps: int) -> Results:
    residuals = [jacobi_step(u, f, ax=1.0, ay=1.25, b=-4.6, omega=0.8) for _ in range(steps)]
    return u, residuals


def smooth(xp: Any, b: Any, a: Any, *, steps: int) -> Results:
    for _ in range(steps):
        smooth_step(a, b)
    return (b,)


def total(xp: Any, x: Any) -> Results:
    return (x.sum(),)
