"""Expressions that have been recorded but not run.

A node is split into what changes from one step of a loop to the next, its Blocks and scalars, and
what does not, its `Form`. Forms are looked up, not built, so recording an operation costs one
lookup and a launch walks no tree.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._kernels import formula as formulas
from .._kernels.formula import CAST, INDEX, LOAD, SCALAR, TABLE, Formula
from .._kernels.types import DType, as_argument
from .layout import Layout

if TYPE_CHECKING:
    from .storage import Block

MAX_STEPS = 96
MAX_BUFFERS = 12
MAX_INPUTS = 48
"""At 16 bytes each, this stays within the 1024 argument bytes that every device takes."""


class Scalar:
    """A number that goes to a kernel as an argument.

    Two are the same source only if they are the same object. Merging equal values would make the
    kernel depend on them.
    """

    __slots__ = ("_value",)

    def __init__(self, value: np.generic) -> None:
        self._value = value

    def argument(self) -> object:
        return self._value


Sources: TypeAlias = "tuple[Block | Scalar, ...]"
Numbers: TypeAlias = tuple[int, ...]
"""Positions in a node's sources."""


class Form:
    """A formula and, for each of its inputs, which source it reads and through which view."""

    __slots__ = ("fits", "formula", "inputs", "loads", "numbers", "views")

    def __init__(
        self, formula: Formula, numbers: Numbers, views: tuple[Layout | None, ...]
    ) -> None:
        self.formula = formula
        self.numbers = numbers
        self.inputs = tuple(zip(numbers, views, strict=True))
        kinds = [step.name for step in formula.inputs]
        self.views = tuple([None if k == TABLE else v for k, v in zip(kinds, views, strict=True)])
        """Those that a kernel walks. A table's only says which elements might be read."""
        self.loads = [
            (number, view)
            for kind, (number, view) in zip(kinds, self.inputs, strict=True)
            if kind in (LOAD, TABLE) and view is not None
        ]
        self.fits = (
            len(formula.steps) <= MAX_STEPS
            and len(numbers) <= MAX_INPUTS
            and len({number for number, _ in self.loads}) <= MAX_BUFFERS
        )
        """Whether one kernel should take all of this."""


_form = functools.lru_cache(maxsize=8192)(Form)


@functools.lru_cache(maxsize=8192)
def leaf_form(kind: str, dtype: DType, view: Layout | None = None) -> Form:
    return _form(formulas.leaf(kind, dtype), (0,), (view,))


@functools.lru_cache(maxsize=8192)
def combine_forms(
    name: str | None, dtypes: tuple[DType, ...], *parts: tuple[Form, Numbers]
) -> Form:
    """The function `name` of `parts` or, without a name, all their outputs side by side.

    Each part comes with the positions of its sources among those of the whole.
    """
    inputs: dict[tuple[int, Layout | None], int] = {}
    pieces = []
    for form, renumber in parts:
        own = [(renumber[number], view) for number, view in form.inputs]
        pieces.append((form.formula, tuple([inputs.setdefault(each, len(inputs)) for each in own])))
    formula = formulas.join(*pieces) if name is None else formulas.apply(name, dtypes, *pieces)
    return _form(formula, *zip(*inputs, strict=True))


class Node:
    """A form and its sources. A Block among them already has data."""

    __slots__ = ("form", "inlined", "runs", "sources")

    def __init__(
        self, form: Form, sources: Sources, inlined: tuple[Node, ...] = (), runs: int = 0
    ) -> None:
        self.form = form
        self.sources = sources
        self.inlined = inlined
        """The recipes that this one took in."""
        self.runs = runs
        """How often kernels have computed this node, or the most computed part of it."""

    @property
    def loads(self) -> list[tuple[Block, Layout]]:
        return [(self.sources[number], view) for number, view in self.form.loads]  # type: ignore[misc]

    def arguments(self) -> list[object]:
        """What a kernel is passed for each input. Blocks that are only on the host go up now."""
        sources = self.sources
        return [sources[number].argument() for number in self.form.numbers]

    def count_run(self) -> None:
        self.runs += 1
        if self.inlined:
            seen, stack = set(), list(self.inlined)
            for node in stack:
                if node not in seen:
                    seen.add(node)
                    node.runs += 1
                    stack += node.inlined


def merge(sources: Sources, more: Sources) -> tuple[Sources, Numbers]:
    """Add those of `more` that are new, and say where each of `more` is."""
    numbers = []
    for source in more:
        if source in sources:
            numbers.append(sources.index(source))
        else:
            numbers.append(len(sources))
            sources += (source,)
    return sources, tuple(numbers)


def load(block: Block, layout: Layout) -> Node:
    return Node(leaf_form(LOAD, layout.dtype, layout), (block,))


def constant(value: np.generic | NDArray[Any]) -> Node:
    """The value of a NumPy scalar or a 0-d array, at every element."""
    return Node(
        leaf_form(SCALAR, value.dtype), (Scalar(as_argument(value.dtype)(np.asarray(value)[()])),)
    )


def position(layout: Layout) -> Node:
    """Each element's offset in `layout`, as int64."""
    return Node(leaf_form(INDEX, np.dtype(np.int64), layout), (Scalar(np.int64(0)),))


def cast(node: Node, dtype: DType) -> Node:
    return node if node.form.formula.dtype == dtype else _combine(CAST, (dtype, dtype), [node])


def call(name: str, dtypes: tuple[DType, ...], nodes: Sequence[Node]) -> Node:
    """A device function of `nodes`. `dtypes` are its arguments' and, last, its result's."""
    return _combine(name, dtypes, nodes)


def join(nodes: Sequence[Node]) -> Node:
    """One node with the outputs of all."""
    return _combine(None, (), nodes)


def _combine(name: str | None, dtypes: tuple[DType, ...], nodes: Sequence[Node]) -> Node:
    first, *others = nodes
    sources, runs = first.sources, first.runs
    parts = [(first.form, tuple(range(len(sources))))]
    for node in others:
        sources, numbers = merge(sources, node.sources)
        parts.append((node.form, numbers))
        runs = max(runs, node.runs)
    return Node(combine_forms(name, dtypes, *parts), sources, tuple(nodes), runs)
