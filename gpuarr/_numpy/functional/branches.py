"""Lets an `if` in a function of single numbers work on whole arrays.

While `run_by_branches` runs a function, a condition that is the same for all elements has that
value. One that differs stops the run. The function then starts again on the elements for which it
holds, and on the others. So no element ever goes through a branch that is not its own.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..._core.array import Array
from ..._core.layout import Shape
from ..._core.operators import truth_of_many
from ..indexing.selection import count_nonzero, flatnonzero

MAX_RUNS = 64
"""A loop whose length depends on the element would otherwise split the data again and again."""


class _Split(BaseException):
    """Not an `Exception`, so that it passes the handlers in the user's function."""

    def __init__(self, condition: Array) -> None:
        self.condition = condition


def _common_truth(shape: Shape, condition: Array) -> bool:
    """`bool(condition)` in a run on elements of this shape."""
    if condition.shape != shape:
        raise ValueError("it tests an array that has not one value for each element")
    if 0 < (count := int(count_nonzero(condition))) < condition.size:
        raise _Split(condition)
    return count > 0


def run_by_branches(
    function: Callable[..., Any], arrays: Sequence[Array]
) -> Iterator[tuple[Array | None, Any]]:
    """For each way through the function, the flat positions that take it, and its result there.

    The arrays have one shape. None stands for all positions.
    """
    waiting: list[Array | None] = [None]
    for _ in range(MAX_RUNS):
        positions = waiting.pop()
        # Copies, since `x += 1` must not reach the caller's array.
        parts = [each.copy() if positions is None else each.take(positions) for each in arrays]
        token = truth_of_many.set(functools.partial(_common_truth, parts[0].shape))
        try:
            result = function(*parts)
        except _Split as split:
            sides = [flatnonzero(side) for side in (split.condition, split.condition == 0)]
            waiting += sides if positions is None else [positions[side] for side in sides]
            continue
        finally:
            truth_of_many.reset(token)
        yield positions, result
        if not waiting:
            return
    raise ValueError(f"the elements take more than {MAX_RUNS // 2} ways through it")
