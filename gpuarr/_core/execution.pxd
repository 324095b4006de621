cimport cython
from .._runtime.ledger cimport Ledger
from . cimport evaluation
from .base cimport ArrayBase
from .storage cimport Block

cdef Py_ssize_t _WORTH_AN_EVENT

@cython.locals(array=ArrayBase)
cdef Block _block_of(value)
@cython.locals(block=Block, context=Ledger, events=dict)
cdef dict _start(list blocks)
