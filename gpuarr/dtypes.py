"""The names of `numpy.dtypes`, which serve gpuarr as they are."""

from numpy.dtypes import *
