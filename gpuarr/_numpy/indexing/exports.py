"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .choosing import choose, compress, extract, piecewise, place, putmask
from .selection import argwhere, count_nonzero, flatnonzero, nonzero, select, where
from .taking import put, put_along_axis, repeat, take, take_along_axis
