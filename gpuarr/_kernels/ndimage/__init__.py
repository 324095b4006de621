"""Launches the kernels of `cl/ndimage`: filters, interpolation and connected components."""
