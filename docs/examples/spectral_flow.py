"""Two shear layers roll up: a pseudo-spectral solver for vorticity, with Runge-Kutta steps.

python docs/examples/spectral_flow.py [gpuarr|numpy|cupy] [SIZE [STEPS]]
"""

import argparse
import importlib


def run(np, size, steps):
    """The vorticity in a periodic square, after that many steps."""
    shape = size, size
    viscosity, dt = 0.05 / size, 1.0 / size

    kx = np.fft.fftfreq(size, 1 / size)[:, None]
    ky = np.fft.rfftfreq(size, 1 / size)[None, :]
    k_squared = kx**2 + ky**2
    inverse_laplacian = -1 / np.where(k_squared == 0, 1, k_squared)
    # The two-thirds rule drops the waves that a product would alias.
    resolved = (np.abs(kx) < size / 3) & (np.abs(ky) < size / 3)

    def tendency(w_hat):
        stream_hat = -inverse_laplacian * w_hat
        u = np.fft.irfft2(1j * ky * stream_hat, s=shape)
        v = np.fft.irfft2(-1j * kx * stream_hat, s=shape)
        dw_dx = np.fft.irfft2(1j * kx * w_hat, s=shape)
        dw_dy = np.fft.irfft2(1j * ky * w_hat, s=shape)
        advection_hat = np.fft.rfft2(u * dw_dx + v * dw_dy)
        return -advection_hat * resolved - viscosity * k_squared * w_hat

    line = np.linspace(0, 2 * np.pi, size, endpoint=False)
    x, y = np.meshgrid(line, line, indexing="ij")
    layers = np.exp(-8 * (y - np.pi / 2) ** 2) - np.exp(-8 * (y - 3 * np.pi / 2) ** 2)
    w_hat = np.fft.rfft2(3 * layers + 0.2 * np.cos(x))

    for _ in range(steps):
        k1 = tendency(w_hat)
        k2 = tendency(w_hat + dt / 2 * k1)
        k3 = tendency(w_hat + dt / 2 * k2)
        k4 = tendency(w_hat + dt * k3)
        w_hat = w_hat + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)

    return np.fft.irfft2(w_hat, s=shape)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", nargs="?", default="gpuarr", choices=["gpuarr", "numpy", "cupy"])
    parser.add_argument("size", nargs="?", type=int, default=256, help="points along a side")
    parser.add_argument("steps", nargs="?", type=int, default=100)
    options = parser.parse_args()
    vorticity = run(importlib.import_module(options.library), options.size, options.steps)
    print(f"The enstrophy is {float((vorticity**2).mean()) / 2:.4f}.")


if __name__ == "__main__":
    main()
