cimport cython
from .._runtime.ledger cimport Ledger
from . cimport fused
from . cimport geometry as geometries
from .formula cimport Expression, Formula
from .fused cimport Plan
from .geometry cimport Geometry
from .view cimport Int, View

cdef Int _CPU_TILE_AREA, _CPU_TRANSPOSE_SIDE, _WIDEST_LOAD, _LONG_FORMULA

@cython.locals(geometry=Geometry, plan=Plan, fields=list, groups=Int)
cpdef bint store(
    Ledger context, Expression expression, View destination, tuple order, list buffers, bint in_any_tier
) except -1
@cython.locals(formula=Formula, rank=Py_ssize_t, transposed=tuple)
cpdef choose_skeleton(Ledger context, Expression expression, Geometry geometry, list buffers)
@cython.locals(inner=list, strides=list, axis=Py_ssize_t, n=Py_ssize_t)
cdef tuple _expose_transposition(Geometry geometry)
@cython.locals(
    columns=Int, rows=Int, offsets=Int, inner=list, number=Py_ssize_t, view=View, is_flat=bint, stride=Int,
    bands=Int, items=Int, tile_rows=Int, tile_columns=Int, down=Int, across=Int, file=str,
)
cpdef Int add_fields(
    list fields, skeleton, Expression expression, Geometry geometry, View destination, Int group_size
) except -1
cdef Int _ceil_div(Int numerator, Int denominator) except -1
cdef Int _per_item(Formula formula, bint is_flat) except -1
