"""What a chunk weighs. Dask imports this while it is itself being imported."""

from __future__ import annotations

from typing import Any

from ..._core.access import block_of
from ..._core.array import Array


def register(sizeof: Any) -> None:
    """The entry point `dask.sizeof`."""
    sizeof.register(Array, size_of)


def size_of(chunk: Array) -> int:
    """The bytes that a chunk keeps alive: no repeats of a broadcast, but all a recipe's inputs."""
    block = block_of(chunk)
    size = min(chunk.nbytes, block.nbytes)
    if (recipe := block.recipe) is None:
        return size
    node, _, base = recipe
    inputs = {base, *(source for source, _ in node.loads)}
    return size + sum(each.nbytes for each in inputs if each is not None)
