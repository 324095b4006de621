"""The names that this package gives to `gpuarr.random`."""
# mypy: implicit-reexport

from .generator import Generator, default_rng
