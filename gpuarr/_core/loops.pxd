cimport cython
from .._kernels.view cimport Int
from .node cimport Node
from .storage cimport Block

cdef Int _watched_from, _NOTICED_FROM
cdef dict _sites

@cython.final
cdef class Site:
    cdef public Int latest, depth
    cdef readonly set needed, formulas

@cython.locals(site=Site, earlier=Int, each=Node)
cpdef Site turning_site(Node node)
@cython.locals(place=list, users_frames=int)
cdef tuple _place()
