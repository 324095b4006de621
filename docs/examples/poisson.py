"""Poisson's equation in a cube of two materials, by preconditioned conjugate gradients.

python docs/examples/poisson.py [gpuarr|numpy] [SIZE [STEPS]]
"""

import argparse
import importlib


def gradients(sparse, size):
    """For each axis, the matrix that takes differences across the faces of the cells.

    The potential is 0 outside the cube.
    """
    difference = sparse.diags_array([1.0, -1.0], offsets=[0, -1], shape=(size + 1, size))
    for axis in range(3):
        before, after = sparse.eye_array(size**axis), sparse.eye_array(size ** (2 - axis))
        yield sparse.kron(sparse.kron(before, difference * size), after, format="csr")


def run(np, size, steps):
    """The potential of a charge beside a ball that conducts 100 times as well as the rest."""
    scipy = "scipy" if np.__name__ == "numpy" else "gpuarr.scipy"
    sparse = importlib.import_module(f"{scipy}.sparse")
    linalg = importlib.import_module(f"{scipy}.sparse.linalg")

    line = (np.arange(size) + 0.5) / size
    x, y, z = line[:, None, None], line[:, None], line
    conductivity = np.where((x - 0.7) ** 2 + (y - 0.5) ** 2 + (z - 0.5) ** 2 < 0.04, 100.0, 1.0)
    charge = 100 * np.exp(-50 * ((x - 0.3) ** 2 + (y - 0.5) ** 2 + (z - 0.5) ** 2))

    matrix = sparse.csr_array((size**3, size**3))
    for gradient in gradients(sparse, size):
        cells = abs(gradient)
        at_faces = (cells @ conductivity.ravel()) / cells.sum(axis=1)
        matrix = matrix + gradient.T @ sparse.diags_array(at_faces) @ gradient

    jacobi = sparse.diags_array(1 / matrix.diagonal())
    potential, info = linalg.cg(matrix, charge.ravel(), rtol=1e-6, maxiter=steps, M=jacobi)
    if info:
        print(f"The solver has not converged in {info} steps.")
    return potential.reshape(charge.shape)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", nargs="?", default="gpuarr", choices=["gpuarr", "numpy"])
    parser.add_argument("size", nargs="?", type=int, default=64, help="cells along a side")
    parser.add_argument("steps", nargs="?", type=int, default=2000, help="at most")
    options = parser.parse_args()
    potential = run(importlib.import_module(options.library), options.size, options.steps)
    print(f"The peak is {float(potential.max()):.4f}.")


if __name__ == "__main__":
    main()
