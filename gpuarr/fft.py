"""Discrete Fourier transforms of any length; see docs/fft.md."""

import typing as _typing

from ._numpy.fft.submodule_exports import *
from ._numpy.namespaces import public_names as _public_names

if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
