"""Matrix products beside NumPy or, on an NVIDIA GPU, beside cuBLAS (through CuPy) and CLBlast."""

from __future__ import annotations

import ctypes.util
import itertools
import os
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np
from harness import check, cupy_seconds, gpuarr_seconds, header, on_nvidia, row, seconds

import gpuarr as ga
from gpuarr._core.write import resident

TOLERANCES = {"float16": 2e-3, "float32": 2e-5, "float64": 1e-13, "tf32": 2e-3}
ROW_MAJOR, NOT_TRANSPOSED = 101, 111  # CLBlast's constants.

generator = np.random.default_rng(0)


def random(*shape: int, dtype: str = "float32") -> Any:
    drawn = np.float64 if dtype == "float64" else np.float32
    return (generator.random(shape, drawn) - 0.5).astype(dtype, copy=False)


def compare(
    work: str, target: float | None, product: Callable[..., Any], *data: Any, **options: str
) -> None:
    """Time `product` of the arrays, under gpuarr and the peer. `options` go to `ga.matmul`."""
    ours = [ga.asarray(each) for each in data]

    def run() -> ga.Array:
        return ga.matmul(*ours, **options) if options else product(*ours)

    if on_nvidia():
        import cupy

        peer, theirs, time = "cuBLAS", [cupy.asarray(each) for each in data], cupy_seconds
    else:
        peer, theirs, time = "NumPy", list(data), seconds
    row(work, gpuarr_seconds(run), peer, time(lambda: product(*theirs)), target)
    check(run(), product(*theirs), TOLERANCES[data[0].dtype.name])


def plain(a: Any, b: Any) -> Any:
    return a @ b


def compare_in_tf32(a: Any, b: Any) -> None:
    """cuBLAS is allowed the same rounding of the operands."""
    import cupy
    from cupy._core import _routines_linalg as cupy_linalg

    x, y = ga.asarray(a), ga.asarray(b)
    left, right = cupy.asarray(a), cupy.asarray(b)
    in_float32 = left @ right
    usual = cupy_linalg.get_compute_type(left.dtype)
    cupy_linalg.set_compute_type(left.dtype, cupy_linalg.COMPUTE_TYPE_TF32)
    try:
        in_tf32, theirs = left @ right, cupy_seconds(lambda: left @ right)
    finally:
        cupy_linalg.set_compute_type(left.dtype, usual)
    if bool((in_tf32 == in_float32).all()):
        raise SystemExit("cuBLAS did not change to TF32. Unset CUPY_TF32 and NVIDIA_TF32_OVERRIDE.")
    check(in_tf32, in_float32, TOLERANCES["tf32"])
    check(ga.matmul(x, y, precision="tf32"), in_float32, TOLERANCES["tf32"])
    ours = gpuarr_seconds(lambda: ga.matmul(x, y, precision="tf32"))
    row(f'float32 "tf32", {len(a)}³', ours, "cuBLAS in TF32", theirs)


def compare_with_clblast(a: Any, b: Any, target: float) -> None:
    if not ctypes.util.find_library("clblast"):
        print(f"| {a.dtype}, portable kernel | CLBlast is not installed | | | | |")
        return
    x, y, z = ga.asarray(a), ga.asarray(b), ga.asarray(np.zeros_like(a))
    queue = x.device._context.queue
    letter, real = {"float32": ("S", ctypes.c_float), "float64": ("D", ctypes.c_double)}[
        a.dtype.name
    ]
    gemm = getattr(ctypes.CDLL("libclblast.so.1"), f"CLBlast{letter}gemm")
    side, zero = ctypes.c_size_t(len(a)), ctypes.c_size_t(0)
    left, right, result = ((ctypes.c_void_p(resident(v).int_ptr), zero, side) for v in (x, y, z))
    arguments = (
        ROW_MAJOR,
        NOT_TRANSPOSED,
        NOT_TRANSPOSED,
        side,
        side,
        side,
        real(1),
        *left,
        *right,
    )
    arguments += (real(0), *result, ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None)

    def run() -> None:
        if status := gemm(*arguments):
            raise SystemExit(f"CLBlast failed with status {status}")

    with mock.patch.dict(os.environ, GPUARR_MATMUL="portable"):
        work = f"{a.dtype}, {len(a)}³, portable kernel"
        row(work, gpuarr_seconds(lambda: x @ y), "CLBlast", seconds(run, queue.finish), target)
        check(x @ y, z * 1, TOLERANCES[a.dtype.name])  # `z` itself may remember its zeros.


def compare_with_copy(work: str, matrix: ga.Array, vector: ga.Array) -> None:
    """A copy moves twice the matrix's bytes, so at the same bandwidth half its time is fair."""
    import cupy

    source = cupy.asarray(np.asarray(matrix))
    target = cupy.empty_like(source)
    copy = cupy_seconds(lambda: target.data.copy_from_device_async(source.data, source.nbytes))
    row(
        work, gpuarr_seconds(lambda: matrix @ vector), "the driver's copy, per byte", copy / 2, 0.85
    )
    check(matrix @ vector, source @ cupy.asarray(np.asarray(vector)), TOLERANCES["float32"])


def squares() -> None:
    side, odd, least = (4096, 4035, 0.7) if on_nvidia() else (2048, 2019, 0.75)
    a, b = random(side, side), random(side, side)
    compare(f"float32, {side}³", 0.9, plain, a, b)
    compare(f"float32, {side}³, `a.T @ b`", least, lambda a, b: a.T @ b, a, b)
    compare(f"float32, {side}³, `a @ b.T`", least, lambda a, b: a @ b.T, a, b)
    compare(f"float32, {side}³, `a.T @ b.T`", least, lambda a, b: a.T @ b.T, a, b)
    for each in (odd, 1024):
        compare(f"float32, {each}³", least, plain, random(each, each), random(each, each))
    if on_nvidia():
        compare_with_clblast(a, b, 1.3)
        compare(f'float32 "split", {side}³', 1.3, plain, a, b, precision="split")
        compare_in_tf32(a, b)

    if ga.current_device().has_float64:
        a, b = (random(side, side, dtype="float64") for _ in range(2))
        compare(f"float64, {side}³", 0.9, plain, a, b)
        if on_nvidia():
            compare_with_clblast(a, b, 1.5)

    # NumPy has no BLAS for float16, and would take minutes at the other sizes.
    side, target = (8192, 0.7) if on_nvidia() else (256, None)
    a, b = (random(side, side, dtype="float16") for _ in range(2))
    compare(f"float16, {side}³", target, plain, a, b)

    if on_nvidia():
        for dtype, each in itertools.product(("float64", "float16"), (odd, 1024)):
            a, b = (random(each, each, dtype=dtype) for _ in range(2))
            compare(f"{dtype}, {each}³", least, plain, a, b)


def special_shapes() -> None:
    side = 16384 if on_nvidia() else 4096
    matrix, vector = random(side, side), random(side)
    for order, data in (("C", matrix), ("Fortran", matrix.T)):
        work = f"matrix times vector, {side}², {order} order"
        if on_nvidia():
            compare_with_copy(work, ga.asarray(data), ga.asarray(vector))
        else:
            compare(work, 0.8, plain, data, vector)
    compare("`X.T @ X` of (10⁶, 64)", 0.7, lambda x: x.T @ x, random(10**6, 64))
    compare("10⁵ stacked 8x8", 0.7, plain, random(10**5, 8, 8), random(10**5, 8, 8))


if __name__ == "__main__":
    header("Matrix products")
    squares()
    special_shapes()
