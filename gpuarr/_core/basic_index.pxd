cimport cython
from .._kernels.view cimport Int
from .base cimport ArrayBase
from .layout cimport Layout

@cython.locals(
    entries=tuple, old_shape=tuple, old_strides=tuple, ndim=Py_ssize_t, shape=list, strides=list,
    offset=Int, axis=Py_ssize_t, has_ellipsis=bint, size=Int, stride=Int, rest=Py_ssize_t,
)
cpdef Layout basic_index(Layout layout, key)
cpdef bint gives_scalar(Layout layout, key) except -1
@cython.locals(start=Int, length=Int)
cdef Int _add_slice(list shape, list strides, slice entry, Int size, Int stride) except? -1
cdef bint _is_small(bound) except -1
cdef Int _clamp(Int bound, Int size)
@cython.locals(array=ArrayBase)
cpdef bint is_integer(entry) except -1
@cython.locals(position=Int)
cdef Int _position(entry, Py_ssize_t axis, Int size) except -1
