"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .array import Array
from .execution import evaluate, synchronize
