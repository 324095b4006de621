"""Where an array's data is: on the device, on the host, or still a recipe."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._runtime import fork
from .layout import Layout
from .node import Node

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context

Recipe: TypeAlias = "tuple[Node, Layout, Block | None]"
"""A node, the layout in which it is stored, and the Block that holds all other elements.

It is a plain tuple because every operation makes one, and so that threads see it change whole.
"""


class Block:
    """The bytes of a storage: a device buffer, a host snapshot, both, or a recipe for them."""

    __slots__ = (
        "__weakref__",
        "buffer",
        "context",
        "host",
        "host_parts",
        "is_renamed",
        "is_unlisted",
        "nbytes",
        "readers",
        "recipe",
        "sharers",
    )
    is_exposed = False

    def __init__(self, context: Context, nbytes: int, recipe: Recipe | None = None) -> None:
        self.context = context
        self.nbytes = nbytes
        self.recipe = recipe
        self.buffer: Buffer | None = None
        self.host: NDArray[np.uint8] | None = None
        """Read-only and never changed, so users can keep views of it."""
        self.host_parts: dict[Layout, NDArray[np.generic]] | None = None
        """Snapshots of views that were too small to download everything for."""
        self.sharers: set[weakref.ref[Storage]] | None = None
        """The storages that point here, once there has been more than one."""
        self.is_renamed = False
        """The recipe comes from a write, so its result will surely be needed."""
        self.readers: list[weakref.ref[Block]] | None = None
        """Recipes that read this Block; see the module `readers`."""
        if recipe is not None:
            self.is_unlisted = True
            context.pending[weakref.ref(self, context.discard_pending)] = None

    @property
    def is_shared(self) -> bool:
        return self.sharers is not None and len(self.sharers) > 1

    @property
    def is_too_large(self) -> bool:
        """A recipe that can never be stored, though a reduction may take it in."""
        return not self.context.memory.could_hold(self.nbytes)

    def argument(self) -> Buffer:
        """The device buffer of a Block that has data, uploaded if need be."""
        # Read once: on a Dask worker, another thread may move the Block to the host at any time.
        if (buffer := self.buffer) is None:
            with self.context.lock:
                if (buffer := self.buffer) is None:
                    assert self.host is not None
                    buffer = self.context.allocate(self.nbytes)
                    self.context.upload(buffer, self.host)
                    self.buffer = buffer
        return buffer

    def fulfil(self, buffer: Buffer) -> None:
        """Replace the recipe by its result."""
        if self.recipe is None:  # It ran meanwhile, to make room for an allocation.
            return
        self.buffer = buffer
        self.recipe = None
        del self.context.pending[weakref.ref(self)]


class ExposedBlock(Block):
    """A buffer that outside code holds too; see `exposure`."""

    __slots__ = ("owners",)
    is_exposed = True

    def __init__(self, context: Context, nbytes: int, buffer: Buffer) -> None:
        super().__init__(context, nbytes)
        self.buffer = buffer
        self.owners: dict[type, Buffer] = {}
        """A handle of each kind seen. Only a pool's own keeps the memory from going back to it."""


fork.leak_in_child(Block, "buffer")


def reads_exposed(node: Node) -> bool:
    return any(type(source) is ExposedBlock for source in node.sources)


class Storage:
    """The identity that an array and its views share."""

    __slots__ = ("__weakref__", "block")

    def __init__(self, block: Block) -> None:
        self.block = block

    def rename(self, block: Block) -> None:
        """Point at another Block. Whatever reads the old one keeps it."""
        assert not self.block.is_exposed
        old, self.block = self.block, block
        if old.sharers is not None and old is not block:
            old.sharers.discard(weakref.ref(self))

    def share(self, owner: Storage) -> None:
        """Point at the Block of `owner`, until either is written."""
        block = owner.block
        with block.context.lock:
            sharers = block.sharers = block.sharers or set()
            for storage in (owner, self):  # A storage takes itself out when it dies.
                sharers.add(weakref.ref(storage, sharers.discard))
            self.rename(block)


def pending_blocks(context: Context) -> list[Block]:
    return list(alive(list(context.pending)))


def alive(references: Iterable[weakref.ref[Block]]) -> Iterator[Block]:
    return filter(None, map(operator.call, references))
