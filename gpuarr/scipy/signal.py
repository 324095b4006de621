"""Convolution and correlation; see docs/scipy.md."""

# mypy: implicit-reexport

import typing as _typing

from .._numpy.namespaces import public_names
from .._scipy.lacking import lacking_names
from .._scipy.signal import convolve
from .._scipy.signal import convolve2d
from .._scipy.signal import correlate
from .._scipy.signal import correlate2d
from .._scipy.signal import fftconvolve

if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
    __getattr__ = _lacking_names(__name__)
