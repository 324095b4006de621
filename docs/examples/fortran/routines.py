"""The routines that main.f90 calls. If one raises, cffi prints the error and it returns false."""

import math

import numpy as np
from bridge import ffi  # build.py generates this module.

import gpuarr as ga


def fortran_array(pointer, dtype, *shape):
    """Fortran's own memory as a NumPy array, without a copy."""
    memory = ffi.buffer(pointer, math.prod(shape) * np.dtype(dtype).itemsize)
    return np.frombuffer(memory, dtype).reshape(shape, order="F")


@ffi.def_extern()
def gpu_sqrt(x, count):
    x = fortran_array(x, np.float32, count)
    with ga.data(copy=[x]):
        ga.sqrt(ga.present(x), out=ga.present(x))
    return True


@ffi.def_extern()
def gpu_multiply(a, b, c, rows, columns):
    a, b, c = (fortran_array(each, np.float64, rows, columns) for each in (a, b, c))
    with ga.data(copyin=[a, b], copyout=[c]):
        ga.multiply(ga.present(a), ga.present(b), out=ga.present(c))
    return True
