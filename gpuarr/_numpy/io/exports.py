"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .transfer import copyto, pinned_empty
