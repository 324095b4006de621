cimport cython
from .._kernels cimport elementwise
from .._kernels.formula cimport Expression, Formula
from . cimport flatten
from .layout cimport Layout
from .node cimport Node

@cython.locals(expression=Expression, formula=Formula, order=tuple, root=Node)
cpdef Formula store(context, list roots, list buffers, Layout layout)
@cython.locals(expression=Expression)
cpdef bint store_if_compiled(context, Node node, buffer, Layout layout) except -1
