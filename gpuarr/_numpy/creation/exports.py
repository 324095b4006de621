"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .arrays import (
    array,
    asanyarray,
    asarray,
    ascontiguousarray,
    asfortranarray,
    empty,
    empty_like,
    full,
    full_like,
    ones,
    ones_like,
    zeros,
    zeros_like,
)
from .diagonals import diag, diagonal, eye, fill_diagonal, identity, trace, tri, tril, triu
from .grids import mgrid, ogrid
from .ranges import arange, linspace, logspace
