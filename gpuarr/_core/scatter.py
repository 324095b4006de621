"""Writing to an array at computed places.

Offsets count elements of the target's buffer, and must all belong to the target. They and the
values must not be views of the target's storage; recipes that read it are run first.
"""

from __future__ import annotations

from .._kernels import indexing as kernels
from .._kernels.types import DType
from .array import Array
from .layout import broadcast, make_layout
from .lookup import Values, fuse
from .node import call, cast, load
from .scan import walk_of
from .write import resident, writing


def scatter(
    target: Array,
    offsets: Array,
    values: Values,
    *,
    in_order: bool = False,
    keeps_largest: bool = False,
) -> None:
    """Store `values`, broadcast to the shape of `offsets`; see `cl/indexing/scatter_*.cl`."""
    with writing(target) as buffer:
        both = fuse(lambda value, at: [cast(value, target.dtype), at], values, offsets)
        kernels.scatter(walk_of(both, offsets), buffer, in_order, keeps_largest)


def tally(counts: Array, indices: Array) -> None:
    """Add 1 to a whole int64 vector at each of the `indices` that is within it."""
    with writing(counts) as buffer:
        kernels.tally(walk_of(fuse(lambda index: [index], indices), indices), buffer, counts.size)


def update(
    target: Array,
    offsets: Array,
    function: str,
    dtypes: tuple[DType, ...],
    operand: Array | None,
    totals: Array | None,
) -> None:
    """Apply `function` in turn at a whole vector of `offsets`; see `cl/indexing/update.cl`."""
    assert offsets._layout.is_dense((0,))
    with writing(target) as buffer:
        # The kernel replaces this first input by what is there so far.
        one = make_layout((), (), target._layout.offset, target.dtype)
        inputs = [load(target._storage.block, one)]
        if operand is not None:
            resident(operand)
            inputs.append(load(operand._storage.block, broadcast(operand._layout, offsets.shape)))
        node = cast(call(function, dtypes, inputs), target.dtype)
        tables = [resident(each) for each in (offsets, totals) if each is not None]
        total_dtype = None if totals is None else inputs[1].dtype
        kernels.update(walk_of([node], offsets), [*tables, buffer], total_dtype)
