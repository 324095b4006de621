"""Turns the arguments of a constructor into entries. Every index from outside is checked here."""

from __future__ import annotations

import operator
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core import dtypes, host
from ..._core.array import Array
from ..._core.operations import common_context
from ..._core.write import resident
from ..._numpy.creation.arrays import asarray, zeros
from ..._numpy.indexing.selection import flatnonzero
from ..lacking import lacking_option
from .entries import Entries, from_triplets
from .patterns import Compressed, Extent, index_dtype, picked

if TYPE_CHECKING:
    from ..._runtime.device import Device

_LARGEST_SIZE = np.iinfo(np.int64).max - 1


def is_scipys(value: object) -> bool:
    """Whether it is one of SciPy's sparse matrices. Without one, SciPy is not imported."""
    module = sys.modules.get("scipy.sparse")
    return module is not None and bool(module.issparse(value))


def checked_shape(shape: Any) -> Extent:
    try:
        sizes = [operator.index(size) for size in shape]
    except TypeError:
        raise TypeError(f"a shape is a pair of integers, not {shape!r}") from None
    _check_dimensions(len(sizes))
    if min(sizes) < 0 or max(sizes) > _LARGEST_SIZE:
        raise ValueError(f"the sizes in a shape must be from 0 to 2**63 - 2, not {shape!r}")
    return sizes[0], sizes[1]


def _check_dimensions(count: int) -> None:
    if not count:
        raise ValueError("A sparse matrix cannot be made from a scalar. Pass a 2-d array.")
    if count != 2:
        raise lacking_option("sparse", f"{count}-d arrays")


def checked_values(data: Any, dtype: DTypeLike | None, device: Device | None) -> Array:
    values = asarray(data, dtype, device=device)
    if values.dtype == np.float16:
        raise ValueError("As in SciPy, a sparse matrix cannot hold float16. Use float32.")
    return values


def parse(source: Any, format: str, shape: Any, dtype: DTypeLike | None, is_2d: bool) -> Entries:
    """In any format. With `is_2d`, a dense vector or scalar counts as one row."""
    extent = None if shape is None else checked_shape(shape)
    if is_scipys(source):
        return from_scipy(source, dtype)
    if not isinstance(source, tuple):
        values = checked_values(source, dtype, None)
        return from_dense(values.reshape(1, -1) if is_2d and values.ndim < 2 else values)
    if all(map(_is_integer, source)):
        context = common_context(())
        data = checked_values((), dtypes.chosen(dtype, float, context), None)
        none = zeros(0, np.int32)
        return from_triplets(checked_shape(source), none, none, data)
    if len(source) == 3 and format != "coo":
        return from_compressed(source[0], source[1], source[2], format == "csc", extent, dtype)
    if len(source) == 2 and hasattr(source[1], "__len__"):
        _check_dimensions(len(source[1]))
        return from_coordinates(source[0], source[1][0], source[1][1], extent, dtype)
    forms = "(data, (row, col))" + ("" if format == "coo" else " or (data, indices, indptr)")
    raise ValueError(f"A tuple that makes a {format} matrix is a shape, or {forms}.")


def _is_integer(value: Any) -> bool:
    if isinstance(value, Array):
        return not value.ndim and value.dtype.kind in "iu"
    return isinstance(value, int | np.integer)


def from_scipy(matrix: Any, dtype: DTypeLike | None, device: Device | None = None) -> Entries:
    """SciPy does not check the indices of its own, so they are checked like any others."""
    extent = checked_shape(matrix.shape)
    if matrix.format not in ("csr", "csc", "coo"):
        matrix = matrix.tocsr()
    data = checked_values(matrix.data, dtype, device)
    if matrix.format == "coo":
        return from_coordinates(data, matrix.row, matrix.col, extent, None)
    return from_compressed(
        data, matrix.indices, matrix.indptr, matrix.format == "csc", extent, None
    )


def from_dense(values: Array) -> Entries:
    _check_dimensions(values.ndim)
    height, width = values.shape
    flat = values.ravel()
    places = flatnonzero(flat)
    rows, columns = divmod(places, max(width, 1))
    lines = Compressed.from_sorted((height, width), rows, columns)
    lines.is_canonical = True
    data = picked(flat, places)
    resident(data)  # Pending, it would keep the dense array alive.
    return Entries(lines, data)


def from_coordinates(
    data: Any, row: Any, col: Any, shape: Extent | None, dtype: DTypeLike | None
) -> Entries:
    values = _vector_of_values(data, dtype, row, col)
    rows, columns = _Indices("row", row, values), _Indices("col", col, values)
    if not rows.size == columns.size == values.size:
        raise ValueError(
            "data, row and col must have one length, "
            f"not {values.size}, {rows.size} and {columns.size}"
        )
    height, width = shape or checked_shape((rows.needed(), columns.needed()))
    return from_triplets((height, width), rows.below(height), columns.below(width), values)


def from_compressed(
    data: Any,
    indices: Any,
    indptr: Any,
    by_columns: bool,
    shape: Extent | None,
    dtype: DTypeLike | None,
) -> Entries:
    values = _vector_of_values(data, dtype, indices, indptr)
    minor, starts = _Indices("indices", indices, values), _Indices("indptr", indptr, values)
    if minor.size != values.size:
        raise ValueError(
            f"indices and data must have one length, not {minor.size} and {values.size}"
        )
    lines = max(starts.size - 1, 0) if shape is None else shape[by_columns]
    if starts.size != lines + 1:
        raise ValueError(f"indptr must have {lines + 1} elements, not {starts.size}")
    given = starts.values
    if given[0] != 0 or (given[1:] < given[:-1]).any():
        raise ValueError("indptr must start with 0, and never decrease")
    count = int(given[-1])
    if count > values.size:
        raise ValueError(f"indptr ends with {count}, but there are only {values.size} entries")
    if count < values.size:  # As in SciPy, the rest is spare room.
        values, minor = values[:count], _Indices("indices", minor.values[:count], values)
    width = checked_shape((lines, minor.needed()))[1] if shape is None else shape[not by_columns]
    pattern = Compressed((lines, width), starts.narrowed(count), minor.below(width))
    return Entries(pattern, values, by_columns)


def _vector_of_values(data: Any, dtype: DTypeLike | None, *indices: Any) -> Array:
    values = checked_values(data, dtype, common_context((data, *indices)).device)
    if values.ndim != 1:
        raise ValueError(f"data must have 1 dimension, not {values.ndim}")
    return values


class _Indices:
    """A private copy of a user's indices. They are checked where they are, in their own dtype."""

    def __init__(self, name: str, given: Any, beside: Array) -> None:
        self._name, self._device = name, beside.device
        values: Any = given.copy() if isinstance(given, Array) else np.array(host.as_numpy(given))
        self.values, self.size = values, int(values.size)
        if values.ndim != 1:
            raise ValueError(f"{name} must have 1 dimension, not {values.ndim}")
        kind = values.dtype.kind
        if self.size and kind not in "biu" and not (kind == "f" and _are_whole(values)):
            raise ValueError(f"{name} must hold integers that fit int64, not these {values.dtype}")

    def needed(self) -> int:
        """The length of the shortest axis that has room for them."""
        if not self.size:
            raise ValueError(f"The shape cannot be told from empty {self._name}. Pass shape=.")
        return max(int(self.values.max()) + 1, 0)

    def below(self, length: int) -> Array:
        if self.size:
            for extreme in map(int, (self.values.min(), self.values.max())):
                if not 0 <= extreme < length:
                    raise ValueError(
                        f"{self._name} holds {extreme}, which is outside an axis of length {length}"
                    )
        return self.narrowed(length)

    def narrowed(self, largest: int) -> Array:
        return asarray(self.values, index_dtype(largest), device=self._device)


def _are_whole(values: Any) -> bool:
    with np.errstate(invalid="ignore"):
        return bool((values % 1 == 0).all())
