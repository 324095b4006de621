"""Expressions that have been recorded but not run."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .._kernels import formula as formulas
from .._kernels.formula import CAST, INDEX, LOAD, SCALAR, Formula, Slots
from .._kernels.types import DType
from .layout import Layout

if TYPE_CHECKING:
    from .storage import Block

MAX_STEPS = 128
MAX_BUFFERS = 12
MAX_INPUTS = 48
"""At 16 bytes each, this stays within the 1024 argument bytes that every device takes."""


class Scalar:
    """A number that goes to a kernel as an argument.

    Two are the same input only if they are the same object. Merging equal values would make the
    kernel depend on them.
    """

    __slots__ = ("_value",)

    def __init__(self, value: np.generic) -> None:
        self._value = np.float32(value) if type(value) is np.float16 else value

    def argument(self) -> object:
        return self._value


Input: TypeAlias = "tuple[Block | Scalar, Layout | None]"


class Node:
    """A formula and its inputs. A Block among them already has data.

    The formula is put together as operations are recorded, so a launch walks no tree to find
    its kernel.
    """

    __slots__ = ("formula", "inlined", "inputs", "runs")

    def __init__(
        self,
        formula: Formula,
        inputs: tuple[Input, ...],
        inlined: tuple[Node, ...] = (),
        runs: int = 0,
    ) -> None:
        self.formula = formula
        self.inputs = inputs
        self.inlined = inlined
        """The operands that are more than a single input."""
        self.runs = runs
        """How often kernels have computed this node, or the most computed part of it."""

    def count_run(self) -> None:
        self.runs += 1
        if self.inlined:
            seen, stack = set(), list(self.inlined)
            while stack:
                node = stack.pop()
                if node not in seen:
                    seen.add(node)
                    node.runs += 1
                    stack += node.inlined

    @property
    def loads(self) -> list[tuple[Block, Layout]]:
        return [each for each in self.inputs if type(each[0]) is not Scalar]  # type: ignore[misc]

    @property
    def fits(self) -> bool:
        """Whether one kernel should take all of this."""
        count = len(self.inputs)
        if count > MAX_INPUTS or len(self.formula.steps) > MAX_STEPS:
            return False
        return count <= MAX_BUFFERS or len({block for block, _ in self.loads}) <= MAX_BUFFERS


class Function:
    """A function of `cl/math` at fixed dtypes: its arguments' and, last, its result's."""

    __slots__ = ("dtypes", "name")

    def __init__(self, name: str, dtypes: tuple[DType, ...]) -> None:
        self.name = name
        self.dtypes = dtypes


function = functools.cache(Function)


def load(block: Block, layout: Layout) -> Node:
    return Node(formulas.leaf(LOAD, layout.dtype), ((block, layout),))


def constant(value: np.generic) -> Node:
    return Node(formulas.leaf(SCALAR, value.dtype), ((Scalar(value), None),))


def position(layout: Layout) -> Node:
    """Each element's offset in `layout`, as int64."""
    return Node(formulas.leaf(INDEX, np.dtype(np.int64)), ((Scalar(np.int64(0)), layout),))


def cast(node: Node, dtype: DType) -> Node:
    return node if node.formula.dtype == dtype else call(function(CAST, (dtype, dtype)), [node])


def call(callee: Function, operands: Sequence[Node]) -> Node:
    """Apply a function, casting the operands to its dtypes."""
    return _combine(callee, operands)


def join(nodes: Sequence[Node]) -> Node:
    """One node with the outputs of all."""
    return _combine(None, nodes)


def _combine(callee: Function | None, operands: Sequence[Node]) -> Node:
    inputs: tuple[Input, ...] = ()
    inlined: tuple[Node, ...] = ()
    key: list[Any] = [callee]
    runs = 0
    for operand in operands:
        slots = []
        for each in operand.inputs:
            if each in inputs:
                slots.append(inputs.index(each))
            else:
                slots.append(len(inputs))
                inputs += (each,)
        key += (operand.formula, tuple(slots))
        if len(operand.formula.steps) > 1:
            inlined += (operand,)
            if operand.runs > runs:
                runs = operand.runs
    return Node(_formula(*key), inputs, inlined, runs)


@functools.lru_cache(maxsize=8192)
def _formula(callee: Function | None, *flat: Any) -> Formula:
    parts: list[tuple[Formula, Slots]] = list(zip(flat[::2], flat[1::2], strict=True))
    if callee is None:
        return formulas.join(*parts)
    return formulas.apply(callee.name, callee.dtypes, parts)
