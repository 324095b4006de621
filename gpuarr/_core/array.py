"""The array class. Its methods are one-line calls into the functions layer."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

import gpuarr as ga

if TYPE_CHECKING:
    from .._kernels.types import DType
    from .._numpy.manipulation.memory import Flags, Flat
    from .._runtime.device import Device
    from .layout import Layout
    from .storage import Storage

WRITABLE, READ_ONLY = 0, 1
SCALAR = 2
"""Where NumPy returns an immutable scalar. `+=` then makes a new array, as it does there."""

_OPERAND_TYPES = (int, float, complex, np.generic, np.ndarray, list, tuple, range)

_Binary = Callable[["Array", Any], "Array"]


def _operator(name: str) -> _Binary:
    def method(self: Array, other: Any) -> Any:
        if type(other) is Array or isinstance(other, _OPERAND_TYPES):
            return getattr(ga, name)._record(self, other)
        return NotImplemented

    return method


def _operators(name: str) -> tuple[_Binary, _Binary, _Binary]:
    """An operator's plain, reflected and in-place methods."""

    def reflected(self: Array, other: Any) -> Any:
        if isinstance(other, _OPERAND_TYPES):
            return getattr(ga, name)._record(other, self)
        return NotImplemented

    def in_place(self: Array, other: Any) -> Any:
        if self._access != SCALAR and isinstance(other, (Array, *_OPERAND_TYPES)):
            return getattr(ga, name)(self, other, out=self)
        return NotImplemented

    return _operator(name), reflected, in_place


def _repeats(array: Array, other: object) -> bool:
    """Whether `array * other` repeats a sequence, as it does for NumPy's integer scalars."""
    return isinstance(other, list | tuple) and array._access == SCALAR and array.dtype.kind in "iu"


class Array:
    """An array on an OpenCL device. Make one with `asarray`, `zeros` and their relatives."""

    __module__ = "gpuarr"
    __slots__ = ("__weakref__", "_access", "_layout", "_storage")
    __array_priority__ = 1.0  # Above NumPy's arrays and below Dask's, which asks for it.

    def __init__(self, storage: Storage, layout: Layout, access: int = WRITABLE) -> None:
        self._storage = storage
        self._layout = layout
        self._access = access

    def _view(self, layout: Layout) -> Array:
        if self._access == SCALAR and layout.shape:  # Nothing aliases a scalar.
            return ga.copy(Array(self._storage, layout))
        return Array(self._storage, layout, self._access)

    # Attributes

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return self._layout.shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._layout.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._layout.size

    @property
    def dtype(self) -> DType:
        """NumPy's dtype of the elements."""
        return self._layout.dtype

    @property
    def itemsize(self) -> int:
        """The bytes of one element."""
        return self._layout.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes of all elements."""
        return self._layout.nbytes

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes. An axis of length 1 has stride 0."""
        return tuple(stride * self.itemsize for stride in self._layout.strides)

    @property
    def device(self) -> Device:
        """The `Device` that holds it."""
        return self._storage.block.context.device  # type: ignore[no-any-return]

    @property
    def flags(self) -> Flags:
        """`aligned`, `c_contiguous` or `contiguous`, `f_contiguous`, `forc` and `writeable`.

        Only the last can be set, and only to False.
        """
        from .._numpy.manipulation import memory

        return memory.Flags(self)

    def setflags(self, write: bool | None = None) -> None:
        """Set `flags.writeable`."""
        if write is not None:
            self.flags.writeable = write

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    # The host

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        from .._numpy.io import conversion

        return conversion.as_ndarray(self, dtype, copy, sys._getframe().f_back)

    def to_numpy(self) -> NDArray[Any]:
        """A writable NumPy copy that the caller owns."""
        from . import host

        return host.to_numpy(self)

    def host(self) -> AbstractContextManager[NDArray[Any]]:
        """Edit the array as a NumPy array, in a `with` block."""
        from .._numpy.io import transfer

        return transfer.edit_on_host(self)

    def to_device(self, device: Device | str | int, /, *, stream: None = None) -> Array:
        """The array on another device; itself if it is there already."""
        return ga.asarray(self, device=device)

    def item(self, *index: Any) -> Any:
        """One element as a Python number."""
        from .._numpy.io import transfer

        return transfer.item(self, index)

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers."""
        from . import host

        return host.snapshot(self).tolist()

    def tobytes(self, order: str = "C") -> bytes:
        """The raw bytes of the elements."""
        from . import host

        return host.snapshot(ga.ravel(self, order)).tobytes()

    def __bytes__(self) -> bytes:
        is_integer = not self.ndim and self.dtype.kind in "iu"
        return bytes(self.item()) if is_integer else self.tobytes()

    def tofile(self, file: Any, /, sep: str = "", format: str = "%s") -> None:
        """Write the elements to a file in C order, as raw bytes or as text."""
        self.to_numpy().tofile(file, sep, format)

    def __bool__(self) -> bool:
        from .._numpy.io import transfer

        return bool(transfer.single_value(self, ValueError))

    def __int__(self) -> int:
        from .._numpy.io import transfer

        return int(transfer.single_value(self, TypeError))

    def __float__(self) -> float:
        from .._numpy.io import transfer

        return float(transfer.single_value(self, TypeError))

    def __complex__(self) -> complex:
        from .._numpy.io import transfer

        return complex(transfer.single_value(self, TypeError))

    def __index__(self) -> int:
        if self.ndim or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return operator.index(self.item())

    def __round__(self, ndigits: int | None = None) -> Any:
        from .._numpy.io import transfer

        return transfer.rounded(self, ndigits)

    def __trunc__(self) -> int:
        return int(self)

    def __floor__(self) -> int:
        return int(self) if self.dtype.kind in "iu" else math.floor(float(self))

    def __ceil__(self) -> int:
        return int(self) if self.dtype.kind in "iu" else math.ceil(float(self))

    def __repr__(self) -> str:
        from .._numpy.io import printing

        return printing.array_repr(self)

    def __str__(self) -> str:
        from .._numpy.io import printing

        return printing.array_str(self)

    def __format__(self, spec: str) -> str:
        from .._numpy.io import printing

        return printing.array_format(self, spec)

    # Other libraries

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        from .._interop import numpy_dispatch

        return numpy_dispatch.run_ufunc(self, ufunc, method, inputs, options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        from .._interop import numpy_dispatch

        return numpy_dispatch.run_function(self, function, types, arguments, options)

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        from .._numpy.data_types import inspection

        return inspection.namespace(api_version)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        from .._interop import dlpack

        return dlpack.export(self, stream, max_version, dl_device, copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        from .._interop import dlpack

        return dlpack.device_of(self)

    def __dask_tokenize__(self) -> object:
        from .._interop import fingerprint

        return fingerprint.fingerprint(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        from .._interop import persistence

        return persistence.reduced(self, protocol)

    def __getstate__(self) -> dict[str, Any]:
        from .._interop import persistence

        return persistence.pickled_state(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        from .._interop import persistence

        persistence.restore(self, state)

    # Views and copies

    def __getitem__(self, key: Any) -> Array:
        from .._numpy.indexing import subscripts

        return subscripts.get_item(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        from .._numpy.indexing import subscripts

        subscripts.set_item(self, key, value)

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool(ga.any(self == value))

    @property
    def flat(self) -> Flat:
        """The elements in C order, to iterate over, index and assign to."""
        from .._numpy.manipulation import memory

        return memory.Flat(self)

    @flat.setter
    def flat(self, value: Any) -> None:
        from . import operations

        self.flat[:] = operations.as_arrays(self, value)[1].ravel()

    def view(self, dtype: DTypeLike | None = None) -> Array:
        """The same bytes as another dtype."""
        from .._numpy.manipulation import memory

        return memory.view(self, dtype)

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        return ga.transpose(self)

    @property
    def mT(self) -> Array:
        """A view with the last two axes swapped."""
        return ga.matrix_transpose(self)

    @property
    def real(self) -> Array:
        """The real part, which can be assigned to."""
        return ga.real(self)

    @real.setter
    def real(self, value: Any) -> None:
        ga.real(self)[...] = value

    @property
    def imag(self) -> Array:
        """The imaginary part, which can be assigned to if the array is complex."""
        return ga.imag(self)

    @imag.setter
    def imag(self, value: Any) -> None:
        ga.imag(self)[...] = value

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Array:
        """See `gpuarr.reshape`. The lengths may be separate arguments."""
        return ga.reshape(self, shape[0] if len(shape) == 1 else shape, order, copy=copy)

    def transpose(self, *axes: Any) -> Array:
        """See `gpuarr.transpose`. The axes may be separate arguments."""
        return ga.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def swapaxes(self, axis1: int, axis2: int) -> Array:
        """See `gpuarr.swapaxes`."""
        return ga.swapaxes(self, axis1, axis2)

    def squeeze(self, axis: int | tuple[int, ...] | None = None) -> Array:
        """See `gpuarr.squeeze`."""
        return ga.squeeze(self, axis)

    def ravel(self, order: str = "C") -> Array:
        """See `gpuarr.ravel`."""
        return ga.ravel(self, order)

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
        """See `gpuarr.diagonal`."""
        return ga.diagonal(self, offset, axis1, axis2)

    def flatten(self, order: str = "C") -> Array:
        """A copy of the elements as a vector."""
        return ga.ravel(self, order).copy()

    def copy(self, order: str = "C") -> Array:
        """See `gpuarr.copy`. The default order here is C."""
        return ga.copy(self, order)

    def __copy__(self) -> Array:
        return ga.copy(self)

    def __deepcopy__(self, memo: object) -> Array:
        return ga.copy(self)

    def astype(
        self, dtype: DTypeLike, order: str = "K", casting: str = "unsafe", *, copy: bool = True
    ) -> Array:
        """See `gpuarr.astype`."""
        return ga.astype(self, dtype, order=order, casting=casting, copy=copy)

    def fill(self, value: Any) -> None:
        """Set every element."""
        self[...] = value

    # Reductions

    def sum(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.sum`."""
        return ga.sum(self, *arguments, **options)

    def prod(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.prod`."""
        return ga.prod(self, *arguments, **options)

    def min(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.min`."""
        return ga.min(self, *arguments, **options)

    def max(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.max`."""
        return ga.max(self, *arguments, **options)

    def argmin(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.argmin`."""
        return ga.argmin(self, *arguments, **options)

    def argmax(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.argmax`."""
        return ga.argmax(self, *arguments, **options)

    def any(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.any`."""
        return ga.any(self, *arguments, **options)

    def all(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.all`."""
        return ga.all(self, *arguments, **options)

    def mean(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.mean`."""
        return ga.mean(self, *arguments, **options)

    def var(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.var`."""
        return ga.var(self, *arguments, **options)

    def std(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.std`."""
        return ga.std(self, *arguments, **options)

    # Scans, indexing and sorting

    def cumsum(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.cumsum`."""
        return ga.cumsum(self, *arguments, **options)

    def cumprod(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.cumprod`."""
        return ga.cumprod(self, *arguments, **options)

    def take(self, indices: Any, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.take`."""
        return ga.take(self, indices, *arguments, **options)

    def put(self, indices: Any, values: Any, mode: str = "raise") -> None:
        """See `gpuarr.put`."""
        ga.put(self, indices, values, mode)

    def repeat(self, repeats: Any, axis: int | None = None) -> Array:
        """See `gpuarr.repeat`."""
        return ga.repeat(self, repeats, axis)

    def nonzero(self) -> tuple[Array, ...]:
        """See `gpuarr.nonzero`."""
        return ga.nonzero(self)

    def searchsorted(self, v: Any, side: str = "left", sorter: Any = None) -> Array:
        """See `gpuarr.searchsorted`."""
        return ga.searchsorted(self, v, side, sorter)

    def sort(self, *arguments: Any, **options: Any) -> None:
        """Sort in place; see `gpuarr.sort`."""
        from .._numpy.sorting import sort

        sort.sort_in_place(self, *arguments, **options)

    def argsort(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.argsort`."""
        return ga.argsort(self, *arguments, **options)

    def trace(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.trace`."""
        return ga.trace(self, *arguments, **options)

    # Arithmetic

    def conj(self) -> Array:
        """See `gpuarr.conj`."""
        return ga.conj(self)

    conjugate = conj

    def clip(self, min: Any = None, max: Any = None, out: Array | None = None) -> Array:
        """See `gpuarr.clip`."""
        return ga.clip(self, min, max, out)

    def round(self, decimals: int = 0, out: Array | None = None) -> Array:
        """See `gpuarr.round`."""
        return ga.round(self, decimals, out)

    def dot(self, other: Any, out: Array | None = None) -> Array:
        """See `gpuarr.dot`."""
        return ga.dot(self, other, out)

    def __matmul__(self, other: Any) -> Array:
        is_operand = isinstance(other, (Array, *_OPERAND_TYPES))
        return ga.matmul(self, other) if is_operand else NotImplemented

    def __rmatmul__(self, other: Any) -> Array:
        return ga.matmul(other, self) if isinstance(other, _OPERAND_TYPES) else NotImplemented

    def __imatmul__(self, other: Any) -> Array:
        is_operand = isinstance(other, (Array, *_OPERAND_TYPES))
        return ga.matmul(self, other, self) if is_operand else NotImplemented

    def __neg__(self) -> Array:
        return ga.negative(self)

    def __pos__(self) -> Array:
        return ga.positive(self)

    def __abs__(self) -> Array:
        return ga.abs(self)

    def __invert__(self) -> Array:
        return ga.invert(self)

    def __divmod__(self, other: Any) -> tuple[Array, Array]:
        is_operand = isinstance(other, (Array, *_OPERAND_TYPES))
        return ga.divmod(self, other) if is_operand else NotImplemented

    def __rdivmod__(self, other: Any) -> tuple[Array, Array]:
        return ga.divmod(other, self) if isinstance(other, _OPERAND_TYPES) else NotImplemented

    def __mul__(self, other: Any) -> Array:
        if type(other) is not Array and type(other) is not float:
            if _repeats(self, other):
                return other * self.item()  # type: ignore[no-any-return]
            if not isinstance(other, _OPERAND_TYPES):
                return NotImplemented
        return ga.multiply._record(self, other)

    def __rmul__(self, other: Any) -> Array:
        if type(other) is float or (
            isinstance(other, _OPERAND_TYPES) and not _repeats(self, other)
        ):
            return ga.multiply._record(other, self)
        return NotImplemented  # Python then repeats a sequence itself, in place for `*=`.

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __imul__ = _operators("multiply")[2]
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("power")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("right_shift")
    __lt__ = _operator("less")
    __le__ = _operator("less_equal")
    __gt__ = _operator("greater")
    __ge__ = _operator("greater_equal")
    __eq__ = _operator("equal")  # type: ignore[assignment]
    __ne__ = _operator("not_equal")  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]
