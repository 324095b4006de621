"""Opens the pickles of version 0.1, whose functions and result types lived in this package.

A pickle names the module in which a function or a class was defined. Loading one imports this
file, which registers a stand-in for each module of that time. Nothing else imports it.
"""

import functools
import sys
from types import ModuleType

import gpuarr

from ._numpy.data_types.casting import FloatInfo
from ._numpy.linalg.eigen import EigResult
from ._numpy.linalg.orthogonal import QRResult, SVDResult
from ._numpy.linalg.square import SlogdetResult
from ._numpy.manipulation.memory import Flags
from ._numpy.sorting.sets import UniqueAllResult, UniqueCountsResult, UniqueInverseResult
from ._offload.program import _Method
from ._offload.user_elementwise import _Function

_CLASSES = {
    "EigResult": EigResult,
    "Flags": Flags,
    "FloatInfo": FloatInfo,
    "QRResult": QRResult,
    "SVDResult": SVDResult,
    "SlogdetResult": SlogdetResult,
    "UniqueAllResult": UniqueAllResult,
    "UniqueCountsResult": UniqueCountsResult,
    "UniqueInverseResult": UniqueInverseResult,
    "_Function": _Function,
    "_Method": _Method,
}

_OLD_MODULES = {
    gpuarr: """calculus comparison creation cumulative data_types diagonals einsum elementwise
        execution explain histograms inspection joining linear_algebra manipulation matrix_product
        memory nan_statistics padding program quantiles ranges regions searching selection sets
        sorting statistics taking transfer user_elementwise weighted_statistics rearranging""",
    gpuarr.fft: "fourier",
    gpuarr.linalg: """linalg linalg.eigen linalg.least_squares linalg.norms linalg.orthogonal
        linalg.products linalg.square""",
    gpuarr.random: "generator",
}
"""By the public module in which their functions are found."""


def _find(public: ModuleType, name: str) -> object:
    if name in _CLASSES:
        return _CLASSES[name]
    for module in (public, gpuarr.lib.stride_tricks):
        if name in module.__all__:
            return getattr(module, name)
    raise AttributeError(name)


for _public, _names in _OLD_MODULES.items():
    for _name in _names.split():
        _stand_in = ModuleType(f"{__name__}.{_name}")
        vars(_stand_in)["__getattr__"] = functools.partial(_find, _public)
        sys.modules[_stand_in.__name__] = _stand_in
