"""Fourier transforms, against CuPy or NumPy."""

from __future__ import annotations

import numpy as np
from harness import check, cupy_seconds, gpuarr_seconds, header, on_nvidia, row, seconds

import gpuarr as ga

if on_nvidia():
    import cupy as peer

    PEER, peer_seconds, TARGET = "CuPy", cupy_seconds, 0.5
else:
    peer, PEER, peer_seconds, TARGET = np, "NumPy", seconds, 1.0


def transform(name: str, shape: tuple[int, ...], dtype: type, goal: float | None = None) -> None:
    real = np.finfo(dtype).dtype
    if real == np.float64 and not ga.current_device().has_float64:
        return
    parts = np.dtype(dtype).itemsize // real.itemsize
    numbers = np.random.default_rng(0).standard_normal((*shape[:-1], shape[-1] * parts), real)
    ours, theirs = ga.asarray(numbers.view(dtype)), peer.asarray(numbers.view(dtype))
    function, peer_function = getattr(ga.fft, name), getattr(peer.fft, name)
    check(function(ours), peer_function(theirs), 20 * np.finfo(real).eps)
    time = gpuarr_seconds(lambda: function(ours))
    peer_time = peer_seconds(lambda: peer_function(theirs))
    row(f"{name}, {' x '.join(map(str, shape))} {np.dtype(dtype)}", time, PEER, peer_time, goal)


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
