"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .bits import packbits, unpackbits
from .blocks import block
from .editing import delete, insert, resize, trim_zeros
from .joining import (
    append,
    array_split,
    atleast_1d,
    atleast_2d,
    atleast_3d,
    column_stack,
    concat,
    concatenate,
    dsplit,
    dstack,
    hsplit,
    hstack,
    row_stack,
    split,
    stack,
    unstack,
    vsplit,
    vstack,
)
from .memory import may_share_memory, shares_memory
from .padding import pad
from .rearranging import (
    fliplr,
    flipud,
    indices,
    meshgrid,
    ravel_multi_index,
    roll,
    rot90,
    sliding_window_view,
    tile,
    unravel_index,
)
from .requirements import asarray_chkfinite, isfortran, require
from .shapes import (
    broadcast_arrays,
    broadcast_shapes,
    broadcast_to,
    expand_dims,
    flip,
    matrix_transpose,
    moveaxis,
    permute_dims,
    ravel,
    reshape,
    rollaxis,
    squeeze,
    swapaxes,
    transpose,
)
