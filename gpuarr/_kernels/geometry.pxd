cimport cython
from .view cimport Int, View

@cython.final
@cython.no_gc
@cython.freelist(4)
cdef class Geometry:
    cdef readonly list classes, sizes, strides
    cdef readonly Int count
    cdef readonly bint fits_int32

    @cython.locals(ndim=Py_ssize_t, distinct=list, highest=Int, view=View, axis=Py_ssize_t, size=Int, each=tuple)
    cdef _walk(self, tuple shape, tuple order, View destination, list views)
    @cython.locals(
        first=Int, stride=Int, highest=Int, number=Py_ssize_t, distinct=list, classes=list, view=View
    )
    cdef _walk_line(self, Int size, View destination, list views)
    cdef _add_axis(self, Int size, list strides)
    @cython.locals(farthest=Int, reach=Int, size=Int, stride=Int, number=Py_ssize_t, axis=Py_ssize_t)
    cdef Int _reach(self) except -1
    cpdef insert_axis(self, Py_ssize_t place, size, list strides)
    @cython.locals(stride=Int)
    cpdef list steps(self)
    @cython.locals(inner=list, number=Py_ssize_t, stride=Int, step=Int)
    cpdef bint has_steps(self, list steps) except -1
    @cython.locals(fields=list, axis=Py_ssize_t)
    cpdef list fields(self)

cdef Int _only_stride(View view, Int size) except? -1
cpdef tuple aligned(tuple strides, Py_ssize_t ndim)
@cython.locals(number=Py_ssize_t)
cdef Py_ssize_t _number_among(list distinct, tuple strides) except -1
@cython.locals(number=Py_ssize_t, long_step=Int, short_step=Int)
cdef bint _continues(list outer, list inner, Int size) except -1
@cython.locals(shift=Int, power=Int, magic=Int)
cpdef add_divisor(list fields, Int divisor)
