cimport cython
from .base cimport ArrayBase
from .layout cimport Layout
from .node cimport Node
from .storage cimport Block

@cython.locals(block=Block, layout=Layout)
cpdef snapshot(ArrayBase array)
@cython.locals(block=Block, layout=Layout)
cpdef single_value(ArrayBase array, error)
cdef bint _is_worth_keeping_whole(Block block, Layout layout) except -1
cpdef keep_whole(Block block)
@cython.locals(node=Node)
cdef tuple _source(Block block, Layout layout)
cdef _kept(Block block, Layout layout)
