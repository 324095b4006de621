"""How an array lies in memory: its flags, its bytes under another dtype, and what it shares."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._core import dtypes
from ..._core import layout as layouts
from ..._core.access import (
    are_views,
    block_of,
    context_of,
    initialise_from,
    is_read_only,
    layout_of,
    set_access,
    view_of,
    with_access,
)
from ..._core.array import READ_ONLY, Array
from ..._core.overlap import may_overlap, overlap
from ..._core.write import check_writable
from ..creation.arrays import asarray, checked_shape, zeros
from .editing import resize
from .shapes import reshape

_FLAG_LETTERS = {"c": "c_contiguous", "f": "f_contiguous", "w": "writeable", "a": "aligned"}


class Flags:
    """`x.flags`. Each flag is an attribute, and also a key as in `flags["C_CONTIGUOUS"]`."""

    __slots__ = ("_array",)
    aligned = True

    def __init__(self, array: Array) -> None:
        self._array = array

    @property
    def c_contiguous(self) -> bool:
        return layout_of(self._array).is_dense(layouts.c_order(self._array.ndim))

    contiguous = c_contiguous

    @property
    def f_contiguous(self) -> bool:
        return layout_of(self._array).is_dense(layouts.c_order(self._array.ndim)[::-1])

    @property
    def forc(self) -> bool:
        return self.c_contiguous or self.f_contiguous

    @property
    def writeable(self) -> bool:
        return not is_read_only(self._array)

    @writeable.setter
    def writeable(self, value: bool) -> None:
        if not value:
            set_access(self._array, READ_ONLY)
        elif not self.writeable:  # It may be a broadcast, in which several elements are one.
            raise ValueError("A read-only array cannot be made writeable. Write to a copy().")

    def __getitem__(self, key: str) -> bool:
        name = key.strip().lower()
        if not isinstance(value := getattr(self, _FLAG_LETTERS.get(name, name), None), bool):
            raise KeyError(f"Unknown flag {key!r}")
        return value

    def __repr__(self) -> str:
        return "".join(f"  {name.upper()} : {self[name]}\n" for name in _FLAG_LETTERS.values())


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Flat, Any], Any]:
    return lambda flat, other: compare(reshape(flat._array, -1), other)


class Flat:
    """`x.flat`: the elements in C order, to iterate over, compare, read and write."""

    __slots__ = ("_array",)

    def __init__(self, array: Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return self._array.size

    def __iter__(self) -> Iterator[Array]:
        return iter(reshape(self._array, -1))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return reshape(self._array, -1).__array__(dtype, copy)

    def copy(self) -> Array:
        """The elements as a new vector."""
        return self._array.flatten()

    def __getitem__(self, key: Any) -> Array:
        part = reshape(self._array, -1)[key]
        return part.copy() if are_views(part, self._array) else part

    def __setitem__(self, key: Any, value: Any) -> None:
        check_writable(self._array)
        # Where `vector` is a copy, writing it back would undo another thread's write in between.
        with context_of(self._array).lock:
            vector = reshape(self._array, -1)
            if np.ndim(value):  # The values repeat, or are cut, to fit.
                values = asarray(value, vector.dtype, device=vector.device)
                if not values.size:
                    return
                shape = vector[key].shape
                if not shape and values.size > 1:
                    raise ValueError("Error setting single item of array.")
                value = resize(values, shape)
            vector[key] = value
            if not are_views(vector, self._array):
                self._array[...] = reshape(vector, self._array.shape)

    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)


def view(array: Array, dtype: DTypeLike | None) -> Array:
    old = layout_of(array)
    new = old.dtype if dtype is None else dtypes.requested(dtype, context_of(array))
    if dtype is not None and not np.dtype(dtype).isnative:
        raise TypeError(
            f"A device array cannot be viewed as {np.dtype(dtype)}: bytes are not swapped."
        )
    if new == old.dtype:
        return view_of(array, old)
    # Kernels rely on every bool being the byte 0 or 1, so no other byte may get into one.
    if new.kind == "b":
        raise TypeError(f"{old.dtype} cannot be viewed as bool. Use x.astype(bool).")
    layout = layouts.reinterpret(old, new)
    return with_access(array, READ_ONLY, layout) if old.dtype == bool else view_of(array, layout)


def resize_in_place(array: Array, new_shape: Any) -> None:
    """`Array.resize`. If the size changes, views of the array keep its old elements."""
    shape, flags = checked_shape(new_shape), Flags(array)
    if not flags.forc:
        raise ValueError("resize only works on single-segment arrays")
    order = "C" if flags.c_contiguous else "F"
    elements, size = reshape(array, -1, order), math.prod(shape)
    if size != array.size:
        if array.nbytes != block_of(array).nbytes:
            raise ValueError("cannot resize this array: it does not own its data")
        check_writable(array)
        old, elements = elements[:size], zeros(size, array.dtype, device=array.device)
        elements[: len(old)] = old
    initialise_from(array, reshape(elements, shape, order))


def may_share_memory(a: Any, b: Any, /, max_work: int | None = None) -> bool:
    """Whether two arrays are views of the same data with overlapping bounds."""
    return _are_related(a, b) and may_overlap(layout_of(a), layout_of(b))


def shares_memory(a: Any, b: Any, /, max_work: int | None = None) -> bool:
    """Whether a write to an element of one array can change the other."""
    return _are_related(a, b) and overlap(layout_of(a), layout_of(b))


def _are_related(a: Any, b: Any) -> bool:
    if not isinstance(a, Array) and not isinstance(b, Array):
        raise TypeError("Neither is a gpuarr array. Use NumPy's function of the same name.")
    return isinstance(a, Array) and isinstance(b, Array) and are_views(a, b)
