"""Flow past a cylinder, by the lattice Boltzmann method with nine velocities.

python docs/examples/lattice_boltzmann.py [gpuarr|numpy|cupy] [SIZE [STEPS]]
"""

import argparse
import importlib

VELOCITIES = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
WEIGHTS = [4 / 9] + [1 / 9] * 4 + [1 / 36] * 4
OPPOSITE = [0, 3, 4, 1, 2, 7, 8, 5, 6]
RELAXATION_TIME = 0.6
INFLOW = 0.08


def equilibrium(np, density, ux, uy):
    speed_squared = ux**2 + uy**2
    populations = []
    for (cx, cy), weight in zip(VELOCITIES, WEIGHTS, strict=True):
        cu = 3 * (cx * ux + cy * uy)
        populations.append(weight * density * (1 + cu + 0.5 * cu**2 - 1.5 * speed_squared))
    return np.stack(populations)


def moments(f):
    density = f.sum(axis=0)
    ux = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7]) / density
    uy = (f[2] + f[5] + f[6] - f[4] - f[7] - f[8]) / density
    return density, ux, uy


def run(np, size, steps):
    """The speed at each point of a periodic square, after that many steps."""
    x, y = np.meshgrid(np.arange(size), np.arange(size), indexing="ij")
    cylinder = (x - size // 4) ** 2 + (y - size // 2) ** 2 < (size // 8) ** 2
    ripple = 0.01 * INFLOW * np.sin(2 * np.pi * x / size)
    f = equilibrium(np, np.ones((size, size)), np.full((size, size), INFLOW), ripple)

    for _ in range(steps):
        collided = f - (f - equilibrium(np, *moments(f))) / RELAXATION_TIME
        for i, velocity in enumerate(VELOCITIES):
            # What meets the cylinder bounces back.
            collided[i] = np.where(cylinder, f[OPPOSITE[i]], collided[i])
            collided[i] = np.roll(collided[i], velocity, axis=(0, 1))
        f = collided

    _, ux, uy = moments(f)
    return np.where(cylinder, 0, np.sqrt(ux**2 + uy**2))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", nargs="?", default="gpuarr", choices=["gpuarr", "numpy", "cupy"])
    parser.add_argument("size", nargs="?", type=int, default=512, help="points along a side")
    parser.add_argument("steps", nargs="?", type=int, default=200)
    options = parser.parse_args()
    speed = run(importlib.import_module(options.library), options.size, options.steps)
    print(f"The highest speed is {float(speed.max()):.4f}.")


if __name__ == "__main__":
    main()
