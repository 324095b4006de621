"""Single operations and reductions, against the device's copy bandwidth, CuPy and NumPy."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.clmath
from harness import check, cupy_seconds, gpuarr_seconds, header, on_nvidia, row, seconds

import gpuarr as ga

Work = Callable[..., Any]
"""Takes a library, an output array and the inputs."""

rng = np.random.default_rng(0)
queue = ga.current_device()._context.queue


def copy(xp: Any, out: Any, a: Any) -> Any:
    xp.copyto(out, a)
    return out


def transposing_copy(xp: Any, out: Any, a: Any) -> Any:
    return copy(xp, out, a.T)


def ufunc(name: str) -> Work:
    return lambda xp, out, *inputs: getattr(xp, name)(*inputs, out=out)


@functools.cache
def driver_copy_seconds(moved: int) -> float:
    """How long the driver's buffer copy takes to read and write `moved` bytes in all."""
    source = pyopencl.array.to_device(queue, rng.random(moved // 8, np.float32))
    target = pyopencl.array.empty_like(source)
    return seconds(lambda: cl.enqueue_copy(queue, target.data, source.data), queue.finish)


def compare(
    name: str,
    work: Work,
    inputs: list[np.ndarray],
    *,
    of_bandwidth: float | None = None,
    of_cupy: float | None = None,
    tolerance: float = 0.0,
) -> None:
    """Every library writes to an existing array, so that none is timed allocating."""
    is_sum = "sum" in name
    out = np.empty_like(inputs[0])
    expected = work(np, out, *(a.astype(float) if is_sum else a for a in inputs))
    on_device = [ga.empty_like(out), *map(ga.asarray, inputs)]
    ours = gpuarr_seconds(lambda: work(ga, *on_device))
    check(work(ga, *on_device), expected, tolerance)
    if not on_nvidia():
        row(name, ours, "NumPy", seconds(lambda: work(np, out, *inputs)), 1.0)
        return

    import cupy

    moved = sum(a.nbytes for a in inputs) + expected.size * out.itemsize
    row(name, ours, "driver's copy", driver_copy_seconds(moved), of_bandwidth)
    in_cupy = [cupy.empty(out.shape, out.dtype), *map(cupy.asarray, inputs)]
    row(name, ours, "CuPy", cupy_seconds(lambda: work(cupy, *in_cupy)), of_cupy)


def compare_with_pyopencl(a: np.ndarray, b: np.ndarray) -> None:
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    x, y = ga.asarray(a), ga.asarray(b)
    p, q = (pyopencl.array.to_device(queue, each, allocator=pool) for each in (a, b))
    for name, ours, theirs in (
        ("sqrt", lambda: ga.sqrt(x), lambda: pyopencl.clmath.sqrt(p)),
        ("multiply", lambda: x * y, lambda: p * q),
    ):
        check(ours(), theirs(), 1e-6)
        row(name, gpuarr_seconds(ours), "pyopencl.array", seconds(theirs, queue.finish))


def main() -> None:
    size = 2**28 if on_nvidia() else 25_000_000
    header(f"{size:,} float32 values")
    a, b = (rng.random(size, np.float32) * 10 + 0.01 for _ in range(2))
    compare("copy", copy, [a], of_bandwidth=0.95)
    compare("sqrt", ufunc("sqrt"), [a], of_bandwidth=0.95, of_cupy=1.6)
    compare("multiply", ufunc("multiply"), [a, b], of_bandwidth=0.95)
    compare_with_pyopencl(a, b)
    for name in ("exp", "log", "sin", "tanh"):
        compare(name, ufunc(name), [a], of_bandwidth=0.85, tolerance=5e-7)
    compare("sum", lambda xp, out, a: a.sum(), [a], of_cupy=0.95, tolerance=1e-6)

    header("Axes and transposes, float32")
    a, b = rng.random((2, 8192, 8192), np.float32)
    compare("transposing copy, 8192²", transposing_copy, [a], of_bandwidth=0.7)
    compare("a + b.T, 8192²", lambda xp, o, a, b: xp.add(a, b.T, out=o), [a, b], of_bandwidth=0.7)
    for label, data in (("8192²", a), ("(10⁷, 3)", rng.random((10**7, 3), np.float32))):
        for axis in (0, 1):
            compare(
                f"sum over axis {axis}, {label}",
                lambda xp, out, a, axis=axis: a.sum(axis=axis),
                [data],
                of_bandwidth=0.7,
                tolerance=1e-6,
            )


if __name__ == "__main__":
    main()
