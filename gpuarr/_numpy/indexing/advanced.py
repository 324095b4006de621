"""NumPy's advanced indexing: keys that hold masks or integer arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._core import host, masks
from ..._core.access import are_views, context_of, layout_of, view_of
from ..._core.array import Array
from ..._core.basic_index import basic_index, is_integer
from ..._core.layout import Layout, Shape, c_order, reshape
from ..._core.lookup import INDEX_DTYPE, Values, fuse, take_points, take_rows
from ..._core.node import call
from ..._core.operations import check_same_device
from ..._core.write import check_writable, write
from .bounds import Index, check_bounds
from .index_arrays import Picked, are_points
from .selection import nonzero


def read(array: Array, key: Any) -> Array:
    """`array[key]`. The commonest keys, one mask or plain vectors of indices, need no `Key`."""
    if type(key) is Array and context_of(key) is context_of(array):
        layout, picks = layout_of(array), layout_of(key)
        kind = picks.dtype.kind
        if kind == "b" and picks.shape == layout.shape and layout.shape:
            return masks.select(array, key)
        is_vector = kind in "iu" and len(picks.shape) == 1 and picks.size
        if is_vector and layout.size and layout.shape and _is_row_major(layout):
            with context_of(array).lock:
                result = take_rows(array, key)
                check_bounds([Index(key, 0, 0)], layout.shape, result)
            return result
    elif type(key) is tuple and are_points(array, key):
        with context_of(array).lock:
            result = take_points(array, key)
            check_bounds(_on_each_axis(key), array.shape, result)
        return result
    return Key(array, key).read()


def assign(array: Array, key: Any, value: Any) -> None:
    """`array[key] = value`, with the same short cuts as `read`."""
    if type(key) is Array and context_of(key) is context_of(array) and array.ndim and key.size:
        is_mask = _is_mask(key) and key.shape == array.shape
        if is_mask or (key.dtype.kind in "iu" and key.ndim == 1):
            check_writable(array)
            values = as_values(array, value)
            if not is_mask:
                picked = Picked(array, [Index(key, 0, 0)], 0)
                return picked.write(fitted(values, picked.shape))
            if not values.ndim:
                return _write_where(array, key, values)
            return Key(array, key).write(values)
    elif type(key) is tuple and are_points(array, key):
        check_writable(array)
        values = fitted(as_values(array, value), key[0].shape)
        return Picked(array, _on_each_axis(key), 0).write(values)
    Key(array, key).write(value)


def _on_each_axis(vectors: tuple[Array, ...]) -> list[Index]:
    return [Index(values, axis, axis) for axis, values in enumerate(vectors)]


def _write_where(target: Array, condition: Array, values: Values) -> None:
    dtypes = (condition.dtype, *[target.dtype] * 3)
    with context_of(target).lock:
        write(target, fuse(lambda *nodes: call("where", dtypes, nodes), condition, values, target))


def _is_row_major(layout: Layout) -> bool:
    return len(layout.shape) == 1 or layout.is_dense(c_order(len(layout.shape)))


class Key:
    """Any key, split into the view that its basic entries take and the arrays that index that."""

    def __init__(self, array: Array, key: Any) -> None:
        entries = [_entry(array, each) for each in (key if isinstance(key, tuple) else (key,))]
        basic = [part for each in entries for part in _basic_entries(each)]
        layout = basic_index(layout_of(array), tuple(basic))
        assert layout is not None
        self._view = view_of(array, layout)
        self._indices: list[Index] = []

        skipped = array.ndim - sum(each is not None and each is not ... for each in basic)
        axis = named_axis = 0  # Of the view, and of the array.
        advanced: dict[int, int] = {}
        for position, entry in enumerate(entries):
            if isinstance(entry, Array):
                values = entry[None] if _is_mask(entry) and not entry.ndim else entry
                self._indices.append(Index(values, axis, named_axis))
                if _is_mask(values):
                    _check_mask(values, self._view.shape[axis:], named_axis)
            if isinstance(entry, Array) or is_integer(entry):
                advanced[position] = axis
            for part in _basic_entries(entry):
                axis += skipped if part is ... else not is_integer(part)
                named_axis += skipped if part is ... else part is not None
        # NumPy's rule: the indices' axes take the place of the arrays and integers in the key if
        # those are next to one another, and otherwise go in front.
        are_adjacent = advanced and max(advanced) - min(advanced) == len(advanced) - 1
        self._place = min(advanced.values()) if are_adjacent else 0

        is_one_mask = len(self._indices) == 1 and _is_mask(self._indices[0].values)
        self._mask = self._indices[0].values if is_one_mask else None

    def picked(self) -> Picked:
        """Masks become integer arrays here, which waits for the device."""
        if self._mask is not None and self._mask.shape == self._view.shape:
            flat = reshape(layout_of(self._view), (self._view.size,))
            if flat is not None:
                index = Index(masks.positions(self._mask), 0)
                return Picked(view_of(self._view, flat), [index], 0, may_repeat=False)
        indices = []
        for index in self._indices:
            if _is_mask(index.values):
                indices += [
                    Index(v, axis) for axis, v in enumerate(nonzero(index.values), index.axis)
                ]
            else:
                indices.append(index)
        return Picked(self._view, indices, self._place, may_repeat=self._mask is None)

    def read(self) -> Array:
        if self._mask is not None and self._mask.shape == self._view.shape:
            return masks.select(self._view, self._mask)
        return self.picked().read_as_subscript()

    def write(self, value: Any) -> None:
        check_writable(self._view)
        values = as_values(self._view, value)
        if self._mask is None or not self._write_without_indices(self._mask, values):
            picked = self.picked()
            picked.write(fitted(values, picked.shape))

    def _write_without_indices(self, mask: Array, values: Values) -> bool:
        """Values that are the same for every true element need no indices, only `where`."""
        view, first = self._view, self._indices[0].axis
        if not mask.size:
            return False
        if isinstance(values, Array):
            shape = (1,) * (view.ndim - mask.ndim + 1 - values.ndim) + values.shape
            others = [*shape[: self._place], *shape[self._place + 1 :]]
            others[first:first] = (1,) * mask.ndim
            if shape[self._place] != 1 or not _broadcasts(tuple(others), view.shape):
                return False
            values = values.reshape(others)
        after = view.ndim - first - mask.ndim
        _write_where(view, mask[(..., *(None,) * after)] if after else mask, values)
        return True


def as_values(target: Array, value: Any) -> Values:
    """`value` in the dtype of `target`, and copied if it is a view of the same storage."""
    context = context_of(target)
    if not isinstance(value, Array):
        data = host.as_numpy(value, target.dtype)
        return host.upload(context, data, target.dtype) if data.ndim else data.flat[0]
    check_same_device(context, context_of(value))
    if value.dtype is target.dtype and not are_views(value, target):
        return value
    return value.astype(target.dtype)


def fitted(values: Values, shape: Shape) -> Values:
    """Check that `values` broadcasts to `shape`, once leading axes of length 1 are dropped."""
    extra = values.ndim - len(shape)
    if isinstance(values, Array) and extra > 0 and set(values.shape[:extra]) == {1}:
        values = values.reshape(values.shape[extra:])
    if not _broadcasts(values.shape, shape):
        raise ValueError(
            f"shape mismatch: value array of shape {values.shape} could not be broadcast "
            f"to indexing result of shape {shape}"
        )
    return values


def as_index_array(
    array: Array, entry: Any, kinds: str = "biu", error: type[Exception] = IndexError
) -> Array:
    """Indices on the device of `array`. An empty list has no dtype, and counts as integers."""
    context = context_of(array)
    given = entry if isinstance(entry, Array) else host.as_numpy(entry)
    if not given.size and given is not entry:
        given = given.astype(INDEX_DTYPE)
    if given.dtype.kind not in kinds:
        allowed = "integers or booleans" if "b" in kinds else "integers"
        raise error(
            f"expected an array of {allowed}, not of {given.dtype}. Convert it with astype."
        )
    if not isinstance(given, Array):
        return host.upload(context, given)
    check_same_device(context, context_of(given))
    return given


def _entry(array: Array, entry: Any) -> Any:
    """An index array for an advanced entry. A basic one stays as it is."""
    if is_integer(entry):
        return entry.__index__()
    is_array = isinstance(entry, Array | np.ndarray | bool | np.bool | list | tuple)
    if entry is None or entry is ... or type(entry) is slice:
        return entry
    if not is_array and not np.ndim(entry):
        raise IndexError(
            "only integers, slices (`:`), ellipsis (`...`), None and integer or boolean arrays "
            f"are valid indices, not {type(entry).__name__}"
        )
    return as_index_array(array, entry)


def _basic_entries(entry: Any) -> list[Any]:
    """The entry, or for an array a full slice of each axis it indexes. A 0-d mask adds an axis."""
    if not isinstance(entry, Array):
        return [entry]
    if _is_mask(entry):
        return [slice(None)] * entry.ndim or [None]
    return [slice(None)]


def _is_mask(values: Array) -> bool:
    return values.dtype.kind == "b"


def _check_mask(mask: Array, shape: Shape, first_axis: int) -> None:
    for axis, (size, expected) in enumerate(zip(mask.shape, shape, strict=False), first_axis):
        if size not in (0, expected):
            raise IndexError(
                f"boolean index did not match indexed array along axis {axis}; size of axis is "
                f"{expected} but size of corresponding boolean axis is {size}"
            )


def _broadcasts(shape: Shape, to: Shape) -> bool:
    if shape == to or not shape:
        return True
    pairs = zip(shape[::-1], to[::-1], strict=False)
    return len(shape) <= len(to) and all(size in (1, wanted) for size, wanted in pairs)
