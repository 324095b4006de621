cimport cython
from .._runtime.ledger cimport Ledger
from .._kernels cimport elementwise
from .._kernels.formula cimport Expression, Formula
from . cimport flatten
from .layout cimport Layout
from .node cimport Node

@cython.locals(expression=Expression, formula=Formula, order=tuple, root=Node)
cpdef Formula store(Ledger context, list roots, list buffers, Layout layout)
@cython.locals(expression=Expression)
cpdef bint store_if_compiled(Ledger context, Node node, buffer, Layout layout) except -1
