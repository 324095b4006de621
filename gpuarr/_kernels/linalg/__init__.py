"""Launches the kernels of `cl/linalg`."""
