"""The ufuncs that have two results."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.array import Array
from ..._core.operations import Operation, apply, as_arrays, as_operands, common_context
from ..._kernels.types import DType
from ..data_types.casting import check_cast, copy
from .attributes import Attributes
from .output import as_output, in_named_order, store


class PairUfunc(Attributes):
    """Each result is a function of its own in `cl/math`, so that an unused one costs nothing."""

    def __init__(self, model: np.ufunc, *names: str) -> None:
        super().__init__(model)
        self._names = names

    def __call__(
        self,
        x1: Any,
        x2: Any = None,
        /,
        *more: Any,
        out: tuple[Array | None, Array | None] | None = None,
        where: Any = True,
        dtype: DTypeLike | None = None,
        casting: str = "same_kind",
        order: str = "K",
        subok: bool = True,
        signature: Any = None,
    ) -> tuple[Array, Array]:
        arguments = (x1,) if x2 is None and not more else (x1, x2, *more)
        targets = self._targets(arguments, out)
        given = [each for each in targets if each is not None]
        operands = as_operands(arguments[: self.nin], *given[:1])
        asked = None if dtype is None else dtypes.requested(dtype, common_context(operands))
        if asked is not None:
            if signature is not None:
                raise TypeError("cannot specify both 'signature' and 'dtype'")
            signature = (*[None] * self.nin, asked, asked)
        operations = _operations(self._model, self._names, signature, casting)
        # Both are recorded before either is stored, since an output may be an operand.
        results = [apply(operation, *operands) for operation in operations]
        where = copy(where) if given and isinstance(where, Array) else where
        for result, target in zip(results, targets, strict=True):
            if target is not None:
                check_cast(result.dtype, target.dtype, f"a result of {self.__name__}", casting)
        first, second = (
            in_named_order(result, order, operands)
            if target is None
            else store(result, target, where)
            for result, target in zip(results, targets, strict=True)
        )
        return first, second

    def outer(self, a: Any, b: Any, /, **options: Any) -> tuple[Array, Array]:
        """Apply the function to every pair of an element of `a` and one of `b`."""
        if self.nin != 2:
            raise ValueError("outer product only supported for binary functions")
        a, b = as_arrays(a, b)
        return self(a[(..., *(None,) * b.ndim)], b, **options)

    def _targets(self, arguments: tuple[Any, ...], out: Any) -> list[Array | None]:
        name, outputs = self.__name__, arguments[self.nin :]
        if not self.nin <= len(arguments) <= self.nargs:
            raise TypeError(
                f"{name}() takes {self.nin} operands and up to two outputs, "
                f"but {len(arguments)} arguments were given"
            )
        if out is None:
            out = (*outputs, None, None)[:2]
        elif outputs or not isinstance(out, tuple):
            raise TypeError(f"{name} takes its two outputs either by position or as a tuple out=")
        elif len(out) != 2:
            raise ValueError(f"out= must have an entry for each of 2 results, not {len(out)}")
        return list(map(as_output, out))


@functools.cache
def _operations(
    model: np.ufunc, names: tuple[str, ...], signature: Any, casting: str
) -> list[Operation]:
    options: Any = {} if signature is None else {"signature": signature}

    def resolve(number: int, *given: Any) -> tuple[DType, ...]:
        loop = model.resolve_dtypes((*given, None, None), casting=casting, **options)  # type: ignore[arg-type]
        return (*loop[: model.nin], loop[model.nin + number])

    return [Operation(name, functools.partial(resolve, n)) for n, name in enumerate(names)]
