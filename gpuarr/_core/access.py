"""What code above the core may ask of an array. It never touches the array's private fields."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from .array import READ_ONLY, SCALAR, Array
from .base import new_array
from .operators import view_of as view_of

if TYPE_CHECKING:
    from .._runtime.context import Context
    from .layout import Layout
    from .storage import Block


def context_of(array: Array) -> Context:
    """The opened device that holds the array."""
    return array._storage.block.context


def layout_of(array: Array) -> Layout:
    """Its shape, strides, offset and dtype."""
    return array._layout


def block_of(array: Array) -> Block:
    """The bytes that it shows now. A write may give it another Block."""
    return array._storage.block


def storage_key(array: Array) -> Hashable:
    """Equal for arrays that are views of one another."""
    return array._storage


def are_views(first: Array, second: Array) -> bool:
    """Whether both show the same storage, though perhaps different parts of it."""
    return first._storage is second._storage


def is_scalar(array: Array) -> bool:
    """Whether NumPy would have an immutable scalar here, not a 0-d array."""
    return array._access == SCALAR


def is_read_only(array: Array) -> bool:
    return array._access == READ_ONLY


def set_access(array: Array, access: int) -> None:
    array._access = access


def with_access(array: Array, access: int, layout: Layout | None = None) -> Array:
    """A view that is `WRITABLE`, `READ_ONLY` or a `SCALAR`, whatever the array itself is."""
    return new_array(array._storage, array._layout if layout is None else layout, access)


def initialise_from(blank: Array, model: Array) -> None:
    """Make an instance that unpickling has just allocated a view of all of `model`."""
    blank._storage, blank._layout, blank._access = model._storage, model._layout, model._access
