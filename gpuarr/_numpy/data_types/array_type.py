"""`ndarray`: NumPy's name for the array class, and NumPy's way to call it."""

from __future__ import annotations

import types
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core.array import Array
from ..creation.arrays import ShapeLike, asarray, empty


class _StandsForArray(type):
    """Makes a class answer as `Array` does, although it is called in another way."""

    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Array)

    def __subclasscheck__(cls, other: type) -> bool:
        return other is cls or issubclass(other, Array)

    def __eq__(cls, other: object) -> bool:  # For `type(x) == ndarray`, and tables of types.
        return other is cls or other is Array

    def __hash__(cls) -> int:
        return hash(Array)

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"type object 'ndarray' has no attribute {name!r}")
        return getattr(Array, name)

    def __dir__(cls) -> list[str]:
        return dir(Array)


if TYPE_CHECKING:
    ndarray = Array
else:

    class ndarray(metaclass=_StandsForArray):
        """Stands for `Array` in `isinstance` and in annotations.

        `ndarray(shape, dtype)` is `empty`. With `buffer=`, it is a copy of that host memory.
        """

        __module__ = "gpuarr"
        __class_getitem__ = classmethod(types.GenericAlias)

        def __new__(
            cls,
            shape: ShapeLike,
            dtype: DTypeLike | None = None,
            buffer: Any = None,
            offset: int = 0,
            strides: Any = None,
            order: str | None = None,
        ) -> Array:
            if buffer is None and strides is None:
                return empty(shape, dtype, order or "C")
            if isinstance(buffer, Array):
                raise TypeError(
                    "buffer= takes host memory. To see a device array's bytes in another way, "
                    "use x.view(dtype), reshape or as_strided."
                )
            return asarray(np.ndarray(shape, dtype, buffer, offset, strides, order), dtype)

        def __init_subclass__(cls) -> None:
            raise TypeError(
                "gpuarr's arrays cannot be subclassed. Keep one in an attribute of your class."
            )
