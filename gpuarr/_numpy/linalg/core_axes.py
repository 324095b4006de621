"""The options of NumPy's generalised ufuncs, which work on the *core* axes of their operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from numpy.exceptions import AxisError
from numpy.typing import DTypeLike

from ..._core.array import Array
from ..._core.operations import as_arrays
from ..data_types.casting import check_cast
from ..manipulation.shapes import moveaxis
from ..ufuncs.output import as_output, deliver, in_named_order


def generalised(
    product: Callable[[Array, Array], Array],
    name: str,
    ranks: tuple[int, int, int],
    operands: tuple[Any, Any],
    out: Array | None,
    *,
    axes: Sequence[Any] | None = None,
    dtype: DTypeLike | None = None,
    casting: str = "same_kind",
    order: str = "K",
    subok: bool = True,
) -> Array:
    """Call a `product` that has its core axes last. Operands and result have `ranks` of them."""
    arrays = as_arrays(*operands)
    places = _places(axes, ranks, name)
    moved = []
    for array, rank, place in zip(arrays, ranks, places, strict=False):
        if array.ndim < rank:
            raise ValueError(f"{name} needs {rank} or more dimensions, not shape {array.shape}")
        cast = array if dtype is None else array.astype(dtype, casting=casting, copy=False)
        moved.append(moveaxis(cast, place, range(-rank, 0)))
    result = product(*moved)
    if result.ndim:
        result = moveaxis(result, range(-ranks[2], 0), places[2])
    if (target := as_output(out)) is None:
        return in_named_order(result, order, arrays)
    check_cast(result.dtype, target.dtype, f"the result of {name}", casting)
    return deliver(result.astype(target.dtype, copy=False), target)


def _places(axes: Sequence[Any] | None, ranks: Sequence[int], name: str) -> list[Sequence[int]]:
    if axes is None:
        return [range(-rank, 0) for rank in ranks]
    if not isinstance(axes, list):
        raise TypeError(f"axes of {name} must be a list, with an entry for each operand and result")
    places: list[Sequence[int]] = [each if isinstance(each, tuple) else (each,) for each in axes]
    if len(places) == 2 and not ranks[2]:
        places.append(())
    if len(places) != len(ranks):
        raise ValueError(f"axes of {name} needs an entry for each operand, and one for the result")
    if [len(each) for each in places] != list(ranks):
        raise AxisError(f"the entries in axes of {name} must have the lengths {ranks}, not {axes}")
    return places
