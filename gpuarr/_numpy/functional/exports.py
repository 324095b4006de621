"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .applying import apply_along_axis, apply_over_axes, fromfunction
from .vectorizing import frompyfunc, vectorize
