"""The names of `numpy.exceptions`, which serve gpuarr as they are."""

from numpy.exceptions import *
from numpy.exceptions import RankWarning as RankWarning
