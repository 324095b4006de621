"""The content of a sparse matrix, whatever its class, and conversions between the formats."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..._core.array import Array
from ..._core.lookup import counting
from ..._kernels.types import DType
from ..._numpy.creation.arrays import ones, zeros
from ..._numpy.indexing.index_arrays import Index, Picked
from ..._numpy.indexing.selection import flatnonzero
from .patterns import Compressed, Coordinates, Extent, Merger, Pattern, picked, sorting_order

if TYPE_CHECKING:
    from ..._runtime.device import Device


class Entries(NamedTuple):
    pattern: Pattern
    data: Array
    """A vector with a value for each place of the pattern. Users may write to it."""
    by_columns: bool = False
    """Whether the pattern's major axis is that of the columns."""

    @property
    def shape(self) -> Extent:
        major, minor = self.pattern.extent
        return (minor, major) if self.by_columns else (major, minor)

    @property
    def format(self) -> str:
        if isinstance(self.pattern, Coordinates):
            return "coo"
        return "csc" if self.by_columns else "csr"

    @property
    def T(self) -> Entries:
        return Entries(self.pattern, self.data, not self.by_columns)

    def coordinates(self) -> tuple[Array, Array]:
        """The row and the column of each entry. They are the pattern's: never write to them."""
        major, minor = self.pattern.major, self.pattern.minor
        return (minor, major) if self.by_columns else (major, minor)

    def with_data(self, data: Array) -> Entries:
        return Entries(self.pattern, data, self.by_columns)

    def in_format(self, format: str) -> Entries:
        """As in SciPy, repeats are summed only on the way from coordinates to a compressed form."""
        if format == self.format:
            return self
        if format == "coo":
            return from_triplets(self.shape, *self.coordinates(), self.data.copy())
        if self.format == "coo":
            return self.canonical(format == "csc")
        grouping = self.pattern.grouped(1)
        return Entries(grouping.lines, grouping.moved(self.data), not self.by_columns)

    def canonical(self, by_columns: bool = False) -> Entries:
        """Compressed, sorted and without repeats. The values may be the same array."""
        if by_columns:
            return self.T.canonical().T
        if isinstance(self.pattern, Compressed) and self.pattern.is_canonical:
            return self.in_format("csr")
        merger = Merger(self.shape, *self.coordinates())
        return Entries(merger.lines(), merger.totals(self.data))

    def distinct(self) -> Entries:
        """As `canonical`, in the same format."""
        if self.format != "coo":
            return self.canonical(self.by_columns)
        merger = Merger(self.shape, *self.coordinates())  # There may be too many rows to compress.
        return Entries(merger.coordinates(), merger.totals(self.data))

    def sorted(self) -> Entries:
        """For a compressed pattern: with each line's indices in order."""
        pattern = self.pattern
        assert isinstance(pattern, Compressed)
        if pattern.is_sorted:
            return self
        order = sorting_order(pattern.extent, pattern.major, pattern.minor)
        lines = Compressed(pattern.extent, pattern.indptr, picked(pattern.minor, order))
        return Entries(lines, picked(self.data, order), self.by_columns)

    def without_zeros(self) -> Entries:
        pattern, kept = self.pattern, flatnonzero(self.data)
        if kept.size == pattern.size:
            return self
        both = picked(pattern.major, kept), picked(pattern.minor, kept)
        make = Coordinates if isinstance(pattern, Coordinates) else Compressed.from_sorted
        return Entries(make(pattern.extent, *both), picked(self.data, kept), self.by_columns)

    def dense(self, order: str = "C") -> Array:
        distinct = self.distinct()
        result = zeros(self.shape, self.data.dtype, order, device=self.data.device)
        rows, columns = distinct.coordinates()
        places = Picked(result, [Index(rows, 0), Index(columns, 1)], 0, may_repeat=False)
        places.write(distinct.data)
        return result

    def rows(self) -> tuple[Compressed, Array]:
        """The compressed rows and their values, for a product. Both are worked out only once."""
        grouping = self.pattern.grouped(self.by_columns)
        return grouping.lines, grouping.kept(self.data)


def from_triplets(shape: Extent, rows: Array, columns: Array, data: Array) -> Entries:
    """The indices are known to be in range."""
    return Entries(Coordinates(shape, rows, columns), data)


def identity(size: int, dtype: DType, device: Device) -> Entries:
    data = ones(size, dtype, device=device)
    places = counting(data, (size + 1,))
    return Entries(Compressed((size, size), places, places[:-1]), data)
