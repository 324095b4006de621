"""Fourier transforms, against CuPy, or against SciPy with as many threads as the device has."""

from __future__ import annotations

import functools
import os

import numpy as np
from harness import check, gpuarr_seconds, header, on_nvidia, row, seconds
from peers import compare

import gpuarr as ga

TARGET = 0.5 if on_nvidia() else 1.0


def transform(name: str, shape: tuple[int, ...], dtype: type, goal: float | None = None) -> None:
    real = np.finfo(dtype).dtype
    if real == np.float64 and not ga.current_device().has_float64:
        return
    parts = np.dtype(dtype).itemsize // real.itemsize
    numbers = np.random.default_rng(0).standard_normal((*shape[:-1], shape[-1] * parts), real)
    label = f"{name}, {' x '.join(map(str, shape))} {np.dtype(dtype)}"
    tolerance = 20 * np.finfo(real).eps
    data = numbers.view(dtype)
    if on_nvidia():
        compare(label, lambda xp, x: getattr(xp.fft, name)(x), [data], goal, tolerance)
    else:
        compare_with_scipy(label, name, data, goal, tolerance)


def compare_with_scipy(
    label: str, name: str, data: np.ndarray, goal: float | None, tolerance: float
) -> None:
    """NumPy would be an easier peer: it uses one thread, and is slow in single precision."""
    import scipy.fft

    device = ga.current_device()
    workers = device._capabilities.compute_units if device.kind == "CPU" else os.cpu_count()
    ours = functools.partial(getattr(ga.fft, name), ga.asarray(data))
    theirs = functools.partial(getattr(scipy.fft, name), data, workers=workers)
    check(ours(), theirs(), tolerance)
    row(label, gpuarr_seconds(ours), f"scipy.fft, {workers} workers", seconds(theirs), goal)


def main() -> None:
    header("Fourier transforms")
    for name in ("fft", "fft2"):
        transform(name, (4096, 4096), np.complex64, TARGET)
    transform("rfft", (4096, 4096), np.float32)
    transform("fft", (4096, 2048), np.complex128)
    transform("fft2", (1080, 1920), np.complex64)
    transform("fft", (4096, 1000), np.complex64)
    transform("fft", (4096, 1009), np.complex64)
    transform("fft", (10**6,), np.complex64)
    transform("fft", (2**24,), np.complex64)


if __name__ == "__main__":
    main()
