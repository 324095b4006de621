"""Fourier transforms, against CuPy or NumPy."""

from __future__ import annotations

import numpy as np
from harness import header, on_nvidia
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
    compare(label, lambda xp, x: getattr(xp.fft, name)(x), [numbers.view(dtype)], goal, tolerance)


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
