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
from .diagonals import (
    diag,
    diagflat,
    diagonal,
    eye,
    fill_diagonal,
    identity,
    trace,
    tri,
    tril,
    triu,
)
from .grids import c_, mgrid, ogrid, r_
from .index_arrays import (
    diag_indices,
    diag_indices_from,
    ix_,
    mask_indices,
    tril_indices,
    tril_indices_from,
    triu_indices,
    triu_indices_from,
)
from .ranges import arange, geomspace, linspace, logspace
from .windows import bartlett, blackman, hamming, hanning, kaiser
