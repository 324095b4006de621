cimport cython
from .._kernels.formula cimport Function
from .._kernels.view cimport Int
from . cimport base, evaluation, inlining
from . cimport layout as layouts
from . cimport node as nodes
from .base cimport ArrayBase
from .layout cimport Layout
from .node cimport Leaves, Node
from .storage cimport Block, Storage

cdef set _NUMBERS

@cython.final
cdef class Operation:
    cdef readonly object name, resolve, model
    cdef readonly dict loops

@cython.final
cdef class Loop:
    cdef readonly tuple arguments
    cdef readonly Function function

@cython.locals(block=Block)
cpdef deferred(context, Node node, Layout layout, int access=*)
@cython.locals(block=Block)
cpdef holding(context, buffer, Layout layout, int access=*)
@cython.locals(array=ArrayBase, are_numbers=bint, node=Node, layout=Layout, block=Block)
cpdef record(Operation operation, tuple operands)
cdef _number_in(ArrayBase array)
cdef Loop _loop_for(Operation operation, tuple key)
@cython.locals(
    key=list, views=list, array=ArrayBase, loop=Loop, layout=Layout, arguments=list, row=Int,
    number=Py_ssize_t, leaves=Leaves, node=Node,
)
cpdef tuple express(context, Operation operation, operands, tuple shape=*)
@cython.locals(view=Layout, shape=tuple)
cdef tuple _result_shape(list views, tuple given)
@cython.locals(block=Block, view=Layout, node=Node)
cdef Node _operand_node(ArrayBase array, Layout result, Int row)
@cython.locals(array=ArrayBase)
cpdef common_context(values)
cpdef check_same_device(first, second)
