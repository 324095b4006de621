"""The parts of `numpy.lib` that programs use."""

from numpy.lib import NumpyVersion as NumpyVersion
from numpy.lib import array_utils as array_utils

from . import scimath as scimath
from . import stride_tricks

__all__ = ["stride_tricks"]
