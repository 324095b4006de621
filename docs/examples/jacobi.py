"""A Jacobi solver goes from NumPy to the device in stages, with a profile of each.

python docs/examples/jacobi.py [SIDE [STEPS]]
"""

import argparse
import time

import numpy as np

import gpuarr as ga


def step(u, f):
    """Relax Poisson's equation once, in place. Returns the squared change."""
    neighbours = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
    change = (neighbours - f[1:-1, 1:-1]) / 4 - u[1:-1, 1:-1]
    u[1:-1, 1:-1] += change
    return float((change * change).sum())


def on_the_host(u, f, steps):
    """The program as it was."""
    for _ in range(steps):
        step(u, f)


def moving_in_each_step(u, f, steps):
    """The first port: the step runs on the device, and both grids cross the bus every time."""
    for _ in range(steps):
        with ga.data(copy=[u], copyin=[f]):
            step(ga.present(u), ga.present(f))


def inside_one_region(u, f, steps):
    """The same code in an outer region. The inner ones find the grids present and move nothing."""
    with ga.data(copy=[u], copyin=[f]):
        moving_in_each_step(u, f, steps)


def on_device_arrays(u, f, steps):
    """With no host arrays to keep up, the original loop takes device arrays."""
    grid = ga.asarray(u)
    on_the_host(grid, ga.asarray(f), steps)
    ga.copyto(u, grid)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", nargs="?", type=int, default=2000)
    parser.add_argument("steps", nargs="?", type=int, default=50)
    options = parser.parse_args()
    start, f = np.random.default_rng(0).random((2, options.side, options.side), np.float32)

    expected = None
    for stage in (on_the_host, moving_in_each_step, inside_one_region, on_device_arrays):
        stage(start.copy(), f, 3)  # Builds the kernels.
        u = start.copy()
        began = time.perf_counter()
        with ga.profile() as profile:
            stage(u, f, options.steps)
        print(f"== {stage.__name__}: {time.perf_counter() - began:.3f} s\n{profile}\n")
        expected = u if expected is None else expected
        np.testing.assert_allclose(u, expected, atol=1e-4)


if __name__ == "__main__":
    main()
