"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .explain import explain
