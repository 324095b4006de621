"""Poisson's equation on the unit square, by multigrid V-cycles with red-black smoothing.

python docs/examples/multigrid.py [gpuarr|numpy|cupy] [SIZE [STEPS]]
"""

import argparse
import importlib


def smooth(u, f, h):
    """Two Gauss-Seidel sweeps: the red points of a chessboard, and then the black ones."""
    for i, j in [(1, 1), (2, 2), (1, 2), (2, 1)] * 2:
        down = u[i - 1 : -2 : 2, j:-1:2] + u[i + 1 :: 2, j:-1:2]
        across = u[i:-1:2, j - 1 : -2 : 2] + u[i:-1:2, j + 1 :: 2]
        u[i:-1:2, j:-1:2] = (down + across + h * h * f[i:-1:2, j:-1:2]) / 4


def residual(np, u, f, h):
    r = np.zeros_like(u)
    neighbours = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
    r[1:-1, 1:-1] = f[1:-1, 1:-1] + (neighbours - 4 * u[1:-1, 1:-1]) / (h * h)
    return r


def restrict(np, fine):
    rows = (fine[1:-2:2] + 2 * fine[2:-1:2] + fine[3::2]) / 4
    return np.pad((rows[:, 1:-2:2] + 2 * rows[:, 2:-1:2] + rows[:, 3::2]) / 4, 1)


def interpolate(np, coarse):
    fine = np.empty((2 * len(coarse) - 1,) * 2)
    fine[::2, ::2] = coarse
    fine[1::2, ::2] = (coarse[:-1] + coarse[1:]) / 2
    fine[:, 1::2] = (fine[:, :-2:2] + fine[:, 2::2]) / 2
    return fine


def v_cycle(np, u, f, h):
    smooth(u, f, h)
    if len(u) > 3:
        coarse_f = restrict(np, residual(np, u, f, h))
        correction = np.zeros_like(coarse_f)
        v_cycle(np, correction, coarse_f, 2 * h)
        u += interpolate(np, correction)
        smooth(u, f, h)


def run(np, size, steps):
    """The solution, which is 0 on the boundary, after that many cycles."""
    if size < 2 or size & (size - 1):
        raise ValueError(f"the size must be a power of two, not {size}")
    line = np.linspace(0, 1, size + 1)
    x, y = line[:, None], line[None, :]
    f = 100 * np.exp(-50 * ((x - 0.3) ** 2 + (y - 0.6) ** 2))
    u = np.zeros_like(f)
    for _ in range(steps):
        v_cycle(np, u, f, 1 / size)
    return u


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", nargs="?", default="gpuarr", choices=["gpuarr", "numpy", "cupy"])
    parser.add_argument("size", nargs="?", type=int, default=1024, help="cells along a side")
    parser.add_argument("steps", nargs="?", type=int, default=10)
    options = parser.parse_args()
    u = run(importlib.import_module(options.library), options.size, options.steps)
    print(f"The peak is {float(u.max()):.4f}.")


if __name__ == "__main__":
    main()
