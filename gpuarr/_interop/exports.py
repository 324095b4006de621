"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .dlpack import from_dlpack
from .persistence import load, save, savez
from .pyopencl_arrays import from_pyopencl, to_pyopencl
