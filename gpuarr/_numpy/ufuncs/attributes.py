"""What a ufunc says about itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..._kernels.types import DType

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Attributes:
    """The attributes of NumPy's ufunc `model`."""

    def __init__(self, model: np.ufunc) -> None:
        self.__name__ = model.__name__
        self.__doc__ = f"numpy.{model.__name__} on the device."
        self.__module__ = "gpuarr"
        self._model = model
        self.nin, self.nout, self.nargs = model.nin, model.nout, model.nargs
        self.identity, self.signature = model.identity, model.signature

    def __repr__(self) -> str:
        return f"<gpuarr ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        """Pickled by its public name, as NumPy's is."""
        return self.__name__

    @property
    def types(self) -> list[str]:
        """NumPy's loops, such as `ff->f`, for the dtypes that gpuarr has."""
        return [loop for loop in self._model.types if set(loop) <= set("?bhilqBHILQefdFD->")]

    @property
    def ntypes(self) -> int:
        """The number of `types`."""
        return len(self.types)

    def resolve_dtypes(self, dtypes: tuple[Any, ...], **options: Any) -> tuple[DType, ...]:
        """The dtypes that NumPy would use for the operands and the results."""
        return self._model.resolve_dtypes(dtypes, **options)


def generalised_ufunc(function: _Function) -> _Function:
    """Give a function such as `matmul` the attributes that NumPy's has as a ufunc."""
    attributes = Attributes(getattr(np, function.__name__))
    for name in dir(attributes):
        if not name.startswith("_"):
            setattr(function, name, getattr(attributes, name))
    return function
