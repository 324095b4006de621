"""The names of `numpy.typing`, which serve gpuarr as they are."""

from numpy.typing import *
