cimport cython
from .ledger cimport Ledger

cdef list _profiles

@cython.locals(context=Ledger)
cdef bint _launch_directly(kernel, global_size, local_size, arguments) except -1
