"""Launches the kernels in `cl/sparse`."""
