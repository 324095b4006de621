"""What a chunk weighs. Dask imports this while it is itself being imported."""

from __future__ import annotations

from typing import Any

from ..._core.access import block_of
from ..._core.array import Array
from ..._core.readers import inputs_of


def register(sizeof: Any) -> None:
    """The entry point `dask.sizeof`."""
    sizeof.register(Array, size_of)


def size_of(chunk: Array) -> int:
    """The bytes that a chunk keeps alive: no repeats of a broadcast, but all a recipe's inputs."""
    block = block_of(chunk)
    size = min(chunk.nbytes, block.nbytes)
    return size + sum(each.nbytes for each in set(inputs_of(block)))
