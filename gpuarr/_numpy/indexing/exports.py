"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .selection import argwhere, count_nonzero, flatnonzero, nonzero, select, where
from .taking import put, put_along_axis, repeat, take, take_along_axis
