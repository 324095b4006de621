"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .dlpack import from_dlpack
from .persistence import load, save, savez, savez_compressed
from .porting import asnumpy, get_array_module
from .pyopencl_arrays import from_pyopencl, to_pyopencl
