"""Polynomials: `poly1d` and its functions, and the series of `gpuarr.polynomial`."""
