"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .searching import digitize, interp, searchsorted
from .sets import isin, unique, unique_all, unique_counts, unique_inverse, unique_values
from .sort import argpartition, argsort, lexsort, partition, sort
