"""Where gpuarr loses: small arrays, data that is used once, and work that nobody has tuned."""

from __future__ import annotations

import time

import numpy as np
from harness import check, gpuarr_seconds, header, on_nvidia, row, seconds
from peers import compare

import gpuarr as ga

rng = np.random.default_rng(0)
BY_SIZE = {
    "one multiplication": lambda xp, a: a * a,
    "trig": lambda xp, a: xp.sin(a) ** 2 + xp.cos(a) ** 2,
}


def by_size(name: str, size: int) -> None:
    work, data = BY_SIZE[name], rng.random(size, np.float32)
    x = ga.asarray(data)
    check(work(ga, x), work(np, data), 1e-6)
    ours, theirs = gpuarr_seconds(lambda: work(ga, x)), seconds(lambda: work(np, data))
    row(f"{name} at {size:,}", ours, "NumPy", theirs)


def against_numpy() -> None:
    data = rng.random(2**24, np.float32)
    check((ga.asarray(data) * 2).to_numpy(), data * 2)
    ours = seconds(lambda: (ga.asarray(data) * 2).to_numpy())
    row("upload, multiply, download, 2^24", ours, "NumPy", seconds(lambda: data * 2))

    def total(x: np.ndarray | ga.Array) -> float:
        return sum(float(x[i]) for i in range(1000))

    x = ga.asarray(data)
    check(total(x), total(data))
    row(
        "1,000 elements one by one",
        seconds(lambda: total(x)),
        "NumPy",
        seconds(lambda: total(data)),
    )


def first_use() -> None:
    # A constant that no cache has seen makes the driver compile.
    factor = 1 + time.time() % 1
    fresh, data = ga.elementwise("x", f"x * {factor}f"), rng.random(100, np.float32)
    start = time.perf_counter()
    check(fresh(data), data * factor, 1e-6)
    print(f"\nThe first use of a new function takes {time.perf_counter() - start:.2f} s.")


def untuned() -> None:
    def complex_values(*shape: int) -> np.ndarray:
        return rng.random(shape) + 1j * rng.random(shape)

    side, size = (4096, 2**26) if on_nvidia() else (1024, 2**23)
    square = complex_values(side, side)
    compare(f"complex128 matmul, {side}³", lambda xp, a: a @ a, [square], tolerance=1e-12)
    thin = [rng.random((10**6, 3), np.float32), rng.random((3, 3), np.float32)]
    compare("(10⁶, 3) @ (3, 3)", lambda xp, a, b: a @ b, thin, tolerance=1e-6)
    values = complex_values(size).astype(np.complex64)
    compare(f"abs, {size:,} complex64", lambda xp, a: xp.abs(a), [values], tolerance=1e-6)
    compare(f"default sort, {size:,} float32", lambda xp, a: xp.sort(a), [values.real.copy()])
    a = rng.random((1024, 1024))
    compare("eigvalsh, 1024²", lambda xp, a: xp.linalg.eigvalsh(a), [a + a.T], tolerance=1e-12)


def main() -> None:
    header("By size")
    for name in BY_SIZE:
        for power in range(2, 8):
            by_size(name, 10**power)
    header("Slow cases")
    against_numpy()
    untuned()
    first_use()


if __name__ == "__main__":
    main()
