"""What every elementwise function has in common: dtypes from NumPy, `out=`, `where=`, `dtype=`."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes
from ..._core.access import layout_of, with_access
from ..._core.array import WRITABLE, Array
from ..._core.layout import broadcast
from ..._core.operations import (
    Operation,
    apply,
    as_array,
    as_arrays,
    as_operands,
    common_context,
    operation_of,
    record,
)
from ..._core.operators import store_result
from ..._kernels.types import DType
from ..data_types.casting import astype, check_cast
from ..indexing.selection import WHERE
from ..manipulation.orders import in_order, iteration_order
from .accumulate import accumulate
from .at import apply_at
from .attributes import Attributes
from .output import as_output, deliver, in_named_order
from .protocol import Rewrite
from .reduce import reduce_by
from .reduceat import reduce_at


class Ufunc(Attributes):
    """NumPy's ufunc of the same name. It has NumPy's keywords, and attributes such as `nin`."""

    # Its device code is the function `<name>_<dtype>` in `cl/math`.

    def __init__(self, model: np.ufunc, rewrite: Rewrite | None = None) -> None:
        super().__init__(model)
        self._rewrite = rewrite
        self._operation = operation_of(model, None, "same_kind")

    def __call__(
        self,
        *operands: Any,
        out: Array | tuple[Array] | EllipsisType | None = None,
        where: Any = True,
        dtype: DTypeLike | None = None,
        casting: str = "same_kind",
        order: str | None = "K",
        subok: bool = True,
        signature: Any = None,
    ) -> Array:
        count = self.nin
        if len(operands) != count:
            if len(operands) != count + 1 or out is not None:
                raise TypeError(
                    f"{self.__name__}() takes {count} operands and an optional output, "
                    f"but {len(operands)} arguments were given"
                )
            operands, out = operands[:count], operands[count]
        is_plain = dtype is None and casting == "same_kind" and order == "K" and signature is None
        if out is None and where is True and is_plain:
            if self._rewrite is None:
                return record(self._operation, operands)
            operation, rewritten = self._rewrite(self._operation, operands)
            return record(operation, tuple(rewritten))
        operation = self._chosen_operation(operands, dtype, casting, signature)
        target = None if out is ... else as_output(out)
        result = self._with_options(operation, operands, target, where, casting)
        if target is None:
            result = in_named_order(result, order, operands)
        return with_access(result, WRITABLE) if out is ... else result

    def reduce(
        self,
        array: Any,
        axis: int | tuple[int, ...] | None = 0,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        initial: Any = None,
        where: Any = True,
    ) -> Array:
        """Apply the function between all elements along an axis."""
        self._check_is_binary("reduce")
        return deliver(reduce_by(self, as_array(array), axis, dtype, keepdims, initial, where), out)

    def accumulate(
        self, array: Any, axis: int = 0, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """The running result along an axis."""
        self._check_is_binary("accumulate")
        return deliver(accumulate(self, as_array(array), axis, dtype), out)

    def reduceat(
        self,
        array: Any,
        indices: Any,
        axis: int = 0,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
    ) -> Array:
        """Reduce from each of `indices` to the next. Indices on the device make it wait."""
        self._check_is_binary("reduceat")
        operand = as_arrays(array, indices)[0] if isinstance(indices, Array) else as_array(array)
        return deliver(reduce_at(self, operand, indices, axis, dtype), out)

    def at(self, a: Array, indices: Any, b: Any = None, /) -> None:
        """Apply the function to `a[indices]` in place, once for each time that an index occurs."""
        apply_at(self, a, indices, b)

    def outer(self, a: Any, b: Any, /, **options: Any) -> Array:
        """Apply the function to every pair of an element of `a` and one of `b`."""
        self._check_is_binary("outer")
        a, b = as_arrays(a, b)
        a = a[(..., *(None,) * b.ndim)]
        result = self(a, b, **options)
        if options.get("out") is not None:
            return result
        operands = [broadcast(layout_of(each), result.shape) for each in (a, b)]
        return in_order(result, iteration_order(operands))

    def _check_is_binary(self, method: str) -> None:
        if self.nin != 2:
            raise ValueError(f"{method} only supported for binary functions")

    def _reduced_dtype(self, given: DType, asked: DType | None) -> DType:
        return _reduced_dtype(self._model, given, asked)

    def _chosen_operation(
        self, operands: Sequence[Any], dtype: DTypeLike | None, casting: str, signature: Any
    ) -> Operation:
        if signature is not None:
            if dtype is not None:
                raise TypeError("cannot specify both 'signature' and 'dtype'")
            return _with_signature(self._model, signature, casting)
        asked = None if dtype is None else dtypes.requested(dtype, common_context(operands))
        return operation_of(self._model, asked, casting)

    def _with_options(
        self,
        operation: Operation,
        operands: Sequence[Any],
        out: Array | None,
        where: Any,
        casting: str,
    ) -> Array:
        if self._rewrite is not None:
            operation, operands = self._rewrite(operation, operands)
        if out is None:
            result = apply(operation, *operands)
            # NumPy leaves the elements outside `where` unspecified.
            return result if where is True else apply(WHERE, where, result, result.dtype.type(0))

        if where is not True:
            result = apply(operation, *as_operands(operands, out))
            check_cast(result.dtype, out.dtype, f"the result of {self.__name__}", casting)
            operation, operands = WHERE, (where, astype(result, out.dtype, copy=False), out)
        store_result(operation, tuple(operands), out, casting)
        return out


@functools.cache
def _reduced_dtype(model: np.ufunc, given: DType, asked: DType | None) -> DType:
    loop = model.resolve_dtypes(
        (None, given, None), signature=(asked, None, None), casting="unsafe", reduction=True
    )
    return loop[-1]


@functools.cache
def _with_signature(model: np.ufunc, signature: Any, casting: Any) -> Operation:
    def resolve(*given: Any) -> Sequence[DType]:
        return model.resolve_dtypes((*given, None), signature=signature, casting=casting)

    return Operation(model.__name__, resolve)
