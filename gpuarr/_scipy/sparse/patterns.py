"""Where the entries of a sparse matrix are. A pattern never changes, so matrices share it.

Its indices are in range, and no user holds them: that is why the kernels need no checks. It has a
*major* and a *minor* axis, which are the rows and columns of a matrix or those of its transpose.
"""

from __future__ import annotations

import functools
import math
import weakref
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ..._core.access import block_of, context_of, layout_of
from ..._core.array import Array
from ..._core.layout import Layout, dense
from ..._core.lookup import counting, search
from ..._core.operations import uninitialised
from ..._core.write import resident, writing
from ..._kernels.sparse import products as kernels
from ..._kernels.sparse.gradients import Terms
from ..._kernels.types import DType
from ..._numpy.creation.arrays import ones, zeros
from ..._numpy.indexing.index_arrays import Index, Picked
from ..._numpy.indexing.selection import flatnonzero
from ..._numpy.sorting.sort import argsort, lexsort

if TYPE_CHECKING:
    from ..._core.storage import Block
    from ..._runtime.context import Buffer

Extent: TypeAlias = tuple[int, int]

_LARGEST_SHORT_INDEX = np.iinfo(np.int32).max


def index_dtype(*sizes: int) -> DType:
    return np.dtype(np.int32 if max(sizes) <= _LARGEST_SHORT_INDEX else np.int64)


def picked(vector: Array, places: Array) -> Array:
    """`vector[places]`, for places that are known to be in range."""
    return Picked(vector, [Index(places, 0)], 0).read()


def _stored(indices: Array, dtype: DType) -> Array:
    """A copy that starts its own buffer. It is computed now, so that it keeps no input alive."""
    copy = indices.astype(dtype, order="C")
    resident(copy)
    return copy


class Compressed:
    """The entries of line `i` of the major axis are those from `indptr[i]` to `indptr[i + 1]`."""

    def __init__(self, extent: Extent, indptr: Array, minor: Array) -> None:
        index = index_dtype(*extent, minor.size)
        self.extent, self.size = extent, minor.size
        self.indptr, self.minor = _stored(indptr, index), _stored(minor, index)
        self._structure = kernels.Structure(context_of(indptr), index, extent[0], self.size)

    @classmethod
    def from_sorted(cls, extent: Extent, major: Array, minor: Array) -> Compressed:
        if not major.size:
            return cls(extent, zeros(extent[0] + 1, np.int32, device=major.device), minor)
        major = major.astype(index_dtype(extent[0]), order="C")
        lines = counting(major, (extent[0] + 1,)).astype(major.dtype)
        return cls(extent, search(major, lines, "left"), minor)

    @property
    def major(self) -> Array:
        entries = counting(self.minor, (self.size,)).astype(self.minor.dtype)
        return (search(self.indptr, entries, "right") - 1).astype(self.minor.dtype)

    @functools.cached_property
    def is_canonical(self) -> bool:
        """Whether each line's indices rise, so that none is repeated."""
        return _are_in_order(self.major, self.minor, strictly=True)

    @functools.cached_property
    def is_sorted(self) -> bool:
        return self.is_canonical or _are_in_order(self.major, self.minor, strictly=False)

    def grouped(self, axis: int) -> Grouping:
        """The same entries, compressed along the major axis (0) or the minor one (1)."""
        return self._by_minor if axis else Grouping(self, None)

    @functools.cached_property
    def _by_minor(self) -> Grouping:
        return _group((self.extent[1], self.extent[0]), self.minor, self.major)

    def times(self, data: Array, x: Array) -> Array:
        """The product of the matrix that has these entries with a vector or matrix of its dtype.

        `data` may have any dtype that converts to it safely.
        """
        shape = (self.extent[0], *x.shape[1:])
        if not self.size or 0 in shape:
            return zeros(shape, x.dtype, device=x.device)
        result = uninitialised(context_of(x), dense(shape, x.dtype))
        data, x = _in_c_order(data), _in_c_order(x)
        with writing(result) as y:
            kernels.multiply(self._matrix(data), _operand(x), math.prod(shape[1:]), y)
        return result

    def times_and_dot(self, data: Array, x: Array) -> tuple[Buffer, Terms]:
        """`y = times(data, x)` for a square matrix that has entries, and `vdot(x, y)`."""
        context = context_of(x)
        with context.lock:
            matrix, y = self._matrix(_in_c_order(data)), context.allocate(x.nbytes)
            return y, Terms(*kernels.multiply_and_dot(matrix, _operand(_in_c_order(x)), y))

    def _matrix(self, data: Array) -> kernels.Matrix:
        indptr, minor = resident(self.indptr), resident(self.minor)
        return kernels.Matrix(self._structure, indptr, minor, _operand(data))


def _in_c_order(array: Array) -> Array:
    is_ready = layout_of(array).is_dense(tuple(range(array.ndim)))
    return array if is_ready else array.copy()


def _operand(array: Array) -> kernels.Operand:
    return kernels.Operand(resident(array), layout_of(array).offset, array.dtype)


class Coordinates:
    """Both indices of each entry, in any order."""

    def __init__(self, extent: Extent, major: Array, minor: Array) -> None:
        index = index_dtype(*extent)
        self.extent, self.size = extent, minor.size
        self.major, self.minor = _stored(major, index), _stored(minor, index)
        self._groupings: dict[int, Grouping] = {}

    def grouped(self, axis: int) -> Grouping:
        """The same entries, compressed along the major axis (0) or the minor one (1)."""
        if axis not in self._groupings:
            both, extent = (self.major, self.minor), (self.extent[axis], self.extent[1 - axis])
            self._groupings[axis] = _group(extent, both[axis], both[1 - axis])
        return self._groupings[axis]


Pattern: TypeAlias = Compressed | Coordinates


class Grouping:
    """A pattern's entries in another order, that of the compressed pattern `lines`."""

    def __init__(self, lines: Compressed, order: Array | None) -> None:
        self.lines, self._order = lines, order
        self._kept: weakref.WeakKeyDictionary[Block, tuple[int, Layout, Array]] | None = None

    def moved(self, data: Array) -> Array:
        """A new array of the values in that order."""
        return data.copy() if self._order is None else picked(data, self._order)

    def kept(self, data: Array) -> Array:
        """The values in that order, only to be read. They are moved again when `data` changes."""
        if self._order is None:
            return data
        with context_of(data).lock:
            block, layout = block_of(data), layout_of(data)
            if block.is_exposed:  # Outside code writes to it unseen.
                return self.moved(data)
            if self._kept is None:
                self._kept = weakref.WeakKeyDictionary()
            known = self._kept.get(block)
            if known is None or known[:2] != (block.version, layout):
                values = self.moved(data)
                resident(values)
                known = self._kept[block] = block.version, layout, values
            return known[2]


def _group(extent: Extent, major: Array, minor: Array) -> Grouping:
    if major.size < 2 or not (major[1:] < major[:-1]).any():
        return Grouping(Compressed.from_sorted(extent, major, minor), None)
    order = _stored(argsort(major, stable=True), index_dtype(major.size))
    lines = Compressed.from_sorted(extent, picked(major, order), picked(minor, order))
    return Grouping(lines, order)


def _are_in_order(major: Array, minor: Array, strictly: bool) -> bool:
    if major.size < 2:
        return True
    resident(major)
    rises = minor[1:] > minor[:-1] if strictly else minor[1:] >= minor[:-1]
    return bool(((major[1:] > major[:-1]) | ((major[1:] == major[:-1]) & rises)).all())


def sorting_order(extent: Extent, major: Array, minor: Array) -> Array:
    """It sorts by the major index and then the minor, and keeps repeats as they came."""
    places = math.prod(extent)
    if places > np.iinfo(np.int64).max:
        return lexsort((minor, major))
    key = index_dtype(places)  # Each byte of a key takes a pass.
    return argsort(major.astype(key) * extent[1] + minor.astype(key), stable=True)


class Merger:
    """Sorts coordinates, and makes one entry of those that repeat."""

    def __init__(self, extent: Extent, major: Array, minor: Array) -> None:
        self._order: Array | None = None
        self._runs: Compressed | None = None
        if not _are_in_order(major, minor, strictly=True):
            count = major.size
            self._order = order = sorting_order(extent, major, minor)
            major, minor = picked(major, order), picked(minor, order)
            resident(major), resident(minor)
            is_boundary = ones(count + 1, bool, device=major.device)
            is_boundary[1:-1] = (major[1:] != major[:-1]) | (minor[1:] != minor[:-1])
            starts = flatnonzero(is_boundary)
            if starts.size <= count:
                self._runs = Compressed((starts.size - 1, count), starts, order)
                major, minor = picked(major, starts[:-1]), picked(minor, starts[:-1])
        self._places = extent, major, minor

    def lines(self) -> Compressed:
        lines = Compressed.from_sorted(*self._places)
        lines.is_canonical = True
        return lines

    def coordinates(self) -> Coordinates:
        return Coordinates(*self._places)

    def totals(self, data: Array) -> Array:
        """A new array with the sum of the values at each place."""
        if self._runs is None:
            return data.copy() if self._order is None else picked(data, self._order)
        # This is a product with a matrix of ones, which has a row for each place.
        real = np.finfo(data.dtype).dtype if data.dtype.kind == "c" else data.dtype
        return self._runs.times(ones(data.size, real, device=data.device), data)
