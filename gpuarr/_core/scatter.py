"""Writing to an array at computed places.

Offsets count elements of the target's buffer, and must all belong to the target. They and the
values must not be views of the target's storage; recipes that read it are run first.
"""

from __future__ import annotations

import numpy as np

from .._kernels import indexing as kernels
from .._kernels.types import DType
from .array import Array
from .layout import broadcast
from .lookup import Values, fuse
from .node import call, cast, constant, join, load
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
        node = fuse(lambda value, at: join([cast(value, target.dtype), at]), values, offsets)
        launch = kernels.plan_scatter(walk_of(node, offsets), in_order, keeps_largest)
        launch.run(buffer, *node.arguments())
        node.count_run()


def tally(counts: Array, indices: Array) -> None:
    """Add 1 to a whole int64 vector at each of the `indices` that is within it."""
    with writing(counts) as buffer:
        node = fuse(lambda index: index, indices)
        launch, bins, spread = kernels.plan_tally(walk_of(node, indices), counts.size)
        launch.run(bins, spread, buffer, *node.arguments())
        node.count_run()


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
        inputs = [constant(np.zeros((), target.dtype))]
        if operand is not None:
            resident(operand)
            inputs.append(load(operand._storage.block, broadcast(operand._layout, offsets.shape)))
        node = cast(call(function, dtypes, inputs), target.dtype)
        tables = [resident(each) for each in (offsets, totals) if each is not None]
        launch = kernels.plan_update(walk_of(node, offsets), totals is not None)
        launch.run(*tables, buffer, *node.arguments())
