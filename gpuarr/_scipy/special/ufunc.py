"""A ufunc of SciPy's, which has SciPy's dtype rules without needing SciPy."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NoReturn, cast

import numpy as np

from ..._core.operations import Operation
from ..._kernels.types import DType
from ..._numpy.ufuncs.ufunc import Ufunc
from ..lacking import lacking_option

_SINGLE, _DOUBLE = np.dtype(np.float32), np.dtype(np.float64)


class SpecialFunction(Ufunc):
    """Its device code is `special_<name>_<dtype>`.

    Unless all operands are float32, SciPy takes the first of its loops that loses nothing. That is
    the one for float64, unless the function `prefers_float32`.
    """

    def __init__(self, name: str, nin: int = 1, *, prefers_float32: bool = False) -> None:
        loops = (_SINGLE, _DOUBLE) if prefers_float32 else (_DOUBLE, _SINGLE)
        super().__init__(cast(np.ufunc, _Loops(name, nin, loops)), _always_on_the_device)
        self.__doc__ = f"scipy.special.{name} on the device."
        self.__module__ = "gpuarr.scipy.special"

    def reduce(self, *arguments: Any, **options: Any) -> NoReturn:
        raise lacking_option(f"special.{self.__name__}", "the method reduce")

    def accumulate(self, *arguments: Any, **options: Any) -> NoReturn:
        raise lacking_option(f"special.{self.__name__}", "the method accumulate")

    def reduceat(self, *arguments: Any, **options: Any) -> NoReturn:
        raise lacking_option(f"special.{self.__name__}", "the method reduceat")

    def at(self, *arguments: Any) -> NoReturn:
        raise lacking_option(f"special.{self.__name__}", "the method at")


class _Loops:
    """Stands in for SciPy's ufunc, as far as `Ufunc` asks it about dtypes."""

    identity = signature = None
    nout = 1

    def __init__(self, name: str, nin: int, loops: Sequence[DType]) -> None:
        self.__name__ = name
        self.nin, self.nargs = nin, nin + 1
        self.types = [f"{loop.char * nin}->{loop.char}" for loop in loops]
        self._loops = loops

    def resolve_dtypes(
        self,
        dtypes: Sequence[Any],
        *,
        signature: Sequence[Any] = (None,),
        casting: Any = "same_kind",
    ) -> tuple[DType, ...]:
        """As in NumPy, a Python number is given by its type."""
        given, asked = dtypes[:-1], signature[-1]
        if any(np.dtype(each).kind == "c" for each in (*given, asked)):
            raise lacking_option(f"special.{self.__name__}", "complex numbers")
        if asked is not None and asked not in self._loops:
            raise TypeError(f"{self.__name__} gives float32 or float64, not {asked}")
        loop = self._choose(given) if asked is None else asked
        for each in given:
            if isinstance(each, np.dtype) and not np.can_cast(each, loop, casting):
                raise TypeError(
                    f"Cannot cast an operand of {self.__name__} from {each} to {loop} "
                    f"with casting rule {casting!r}"
                )
        return (loop,) * (self.nin + 1)

    def _choose(self, given: Sequence[Any]) -> DType:
        """The loop that matches exactly, or else the first that loses nothing."""
        strong = [each for each in given if isinstance(each, np.dtype)]
        if strong == [_SINGLE] * self.nin:
            return _SINGLE
        # A Python number counts only if it is of a higher kind than the others.
        if len(strong) < self.nin:
            strong.append(np.result_type(*strong, *(x(0) for x in given if isinstance(x, type))))
        return next(loop for loop in self._loops if all(np.can_cast(x, loop) for x in strong))


def _always_on_the_device(
    operation: Operation, operands: Sequence[Any]
) -> tuple[Operation, Sequence[Any]]:
    return _with_device_code(operation), operands


@functools.cache
def _with_device_code(operation: Operation) -> Operation:
    return Operation(f"special_{operation.name}", operation.resolve)
