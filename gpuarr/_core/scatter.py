"""Writing to an array at computed places.

Offsets count elements of the target's buffer, and must all belong to the target. They and the
values must not be views of the target's storage; recipes that read it are run first.
"""

from __future__ import annotations

from .._kernels import indexing as kernels
from .._kernels.types import DType
from .array import Array
from .layout import broadcast, dense, make_layout
from .lookup import INDEX_DTYPE, Values, fuse
from .node import call, cast, load
from .operations import holding
from .reduce import reduce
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


def weighted_tally(indices: Array, weights: Array, bins: int) -> Array | None:
    """For each of `bins`, the sum of the `weights` at whose `indices` it stands, in one pass.

    None where `update` has to do it: on a CPU, for many bins, or for other than real floats.
    """
    context, dtype = weights._storage.block.context, weights.dtype
    device = context.capabilities
    suits = dtype.kind == "f" and dtype.itemsize >= 4 and bins <= kernels.MOST_WEIGHED_BINS
    if not suits or device.cpu_kernels or device.most_loop_turns is not None:
        return None
    with context.lock:
        both = fuse(lambda weight, index: [weight, cast(index, INDEX_DTYPE)], weights, indices)
        sums, parts = kernels.weigh(walk_of(both, indices), bins)
    return reduce(holding(context, sums, dense((parts, bins), dtype)), (0,), "add", dtype, False)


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
