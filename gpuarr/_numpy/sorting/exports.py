"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .searching import digitize, interp, searchsorted
from .sets import (
    intersect1d,
    isin,
    setdiff1d,
    setxor1d,
    union1d,
    unique,
    unique_all,
    unique_counts,
    unique_inverse,
    unique_values,
)
from .sort import argpartition, argsort, lexsort, partition, sort, sort_complex
