"""Casts, copies and questions about dtypes."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._core import dtypes, evaluation
from .._core.array import Array
from .._core.layout import Order, dense, named_order
from .._core.node import cast
from .._core.operations import as_array, deferred, read
from .._core.storage import Storage
from .._kernels.types import DType


def astype(x: Any, dtype: DTypeLike, /, *, copy: bool = True) -> Array:
    array = as_array(x)
    target = dtypes.requested(dtype, array._storage.block.context)
    if not copy and target == array.dtype:
        return array
    warn_if_discarding_imaginary(array.dtype, target)
    return converted(array, target, array._layout.order)


def copy(x: Any, /, order: str = "K") -> Array:
    """A copy. It shares the bytes of a whole array until either is written."""
    array = as_array(x)
    return converted(array, array.dtype, named_order(order, array.ndim, array._layout))


def converted(array: Array, dtype: DType, order: Order) -> Array:
    """A new array with the values of `array`."""
    old, block = array._layout, array._storage.block
    layout = dense(old.shape, dtype, order)
    may_share = not (evaluation.is_eager or block.is_exposed)
    if may_share and layout is old and layout.nbytes == block.nbytes:
        storage = Storage(block)
        storage.share(array._storage)
        return Array(storage, layout)
    node = cast(read(array, old), dtype)
    if not node.form.fits:
        evaluation.evaluate(block)
        node = cast(read(array, old), dtype)
    return deferred(block.context, node, layout)


def result_type(*arrays_and_dtypes: Any) -> DType:
    return np.result_type(*map(_dtype_of_array, arrays_and_dtypes))


def can_cast(from_: Any, to: DTypeLike, /, casting: Any = "safe") -> bool:
    return np.can_cast(_dtype_of_array(from_), to, casting)


def finfo(type: Any, /) -> np.finfo[Any]:
    return np.finfo(_dtype_of_array(type))


def iinfo(type: Any, /) -> np.iinfo[Any]:
    return np.iinfo(_dtype_of_array(type))


def check_cast(source: DType, target: DType, what: str, casting: Any = "same_kind") -> None:
    if not np.can_cast(source, target, casting):
        raise TypeError(
            f"Cannot cast {what} from {source} to {target} with casting rule {casting!r}. "
            "Convert with astype first."
        )


def warn_if_discarding_imaginary(source: DType, target: DType) -> None:
    if source.kind == "c" and target.kind not in "cb":
        message = "Casting complex values to real discards the imaginary part"
        warnings.warn(message, np.exceptions.ComplexWarning, stacklevel=4)


def _dtype_of_array(value: Any) -> Any:
    return value.dtype if isinstance(value, Array) else value
