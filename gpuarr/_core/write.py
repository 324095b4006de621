"""The one way in which an existing array changes."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .array import READ_ONLY, Array
from .evaluation import defer, evaluate, materialise, new_block, store
from .layout import Layout, dense_like, may_overlap, overlap
from .node import Node, cast, load
from .readers import possible_readers
from .storage import Block, Storage

if TYPE_CHECKING:
    from .._runtime.context import Buffer


being_edited: dict[int, Array] = {}
"""The arrays inside a `with x.host()` block, whose end would undo any other write."""


def write(target: Array, node: Node, *, lazily: bool = False) -> None:
    """Store `node`, which has the target's shape, in `target`.

    Recipes that read the target keep their meaning. A large write leaves them the old Block and
    points the storage at a new one; a small write, which would copy far more than it changes,
    runs them first. `lazily` asks for the first way, so that nothing is launched yet.
    """
    check_writable(target)
    storage, layout = target._storage, target._layout
    if not layout.size:
        return
    node = cast(node, layout.dtype)
    with storage.block.context.lock:
        block = storage.block
        lazily = lazily and not block.is_exposed
        if layout.nbytes == block.nbytes and (block.buffer is None or block.is_shared or lazily):
            return _rename(storage, node, layout)
        evaluate(block)
        if block.is_shared or lazily:
            return _rename(storage, node, layout)

        readers = _readers(block, layout)
        # Through the target's own view, each element reads only itself.
        overlaps = block in node.sources and _reads(node, block, layout, except_through=layout)
        if (readers or overlaps) and 2 * layout.nbytes >= block.nbytes and not block.is_exposed:
            return _rename(storage, node, layout)
        if readers and _cannot_run(readers):
            return _rename(storage, node, layout)

        for reader in readers:
            recipe = reader.recipe
            evaluate(reader)
            if recipe is not None and recipe[0] is node:  # The right side, now computed.
                node, overlaps = load(reader, recipe[1]), False
        if overlaps:
            temporary = dense_like(layout)
            node = load(materialise(block.context, node, temporary), temporary)
        store(block.context, node, _buffer_to_change(block), layout)


@contextlib.contextmanager
def writing(target: Array, *, keep: bool = True) -> Iterator[Buffer]:
    """The buffer of `target`, for a kernel that changes it in place and is not a node.

    Without `keep`, the kernel sets every element of the target and reads none. The caller sees
    to it that the kernel's other inputs, which it fetches first, do not overlap the target.
    """
    check_writable(target)
    storage, layout = target._storage, target._layout
    context = storage.block.context
    with context.lock:
        block = storage.block
        is_whole = layout.nbytes == block.nbytes
        if is_whole and not keep and (block.buffer is None or block.is_shared):
            fresh = new_block(context, block.nbytes)
            yield fresh.buffer
            storage.rename(fresh)
            return
        evaluate(block)
        readers = _readers(block, layout)
        if block.is_shared or (readers and _cannot_run(readers)):
            _rename(storage, load(block, layout), layout)
            block, readers = storage.block, []
            evaluate(block)
        for reader in readers:
            evaluate(reader)
        yield _buffer_to_change(block)


def resident(array: Array) -> Buffer:
    """The buffer of `array`, for a kernel that only reads it. Pending work is launched."""
    block = array._storage.block
    evaluate(block)
    return block.argument()


def check_writable(target: Array) -> None:
    if target._access == READ_ONLY:
        raise ValueError(
            "assignment destination is read-only: it is a view such as a broadcast or a diagonal, "
            "or was marked so, or stands for a read-only NumPy array. Write to a copy()."
        )
    for edited in being_edited.copy().values() if being_edited else ():
        if edited._storage is target._storage and overlap(edited._layout, target._layout):
            raise RuntimeError(
                "These elements are being edited in a `with x.host() as h` block. "
                "Write to `h`, or wait for the block to end."
            )


def _rename(storage: Storage, node: Node, layout: Layout) -> None:
    old = storage.block
    base = None if layout.nbytes == old.nbytes else old
    block = defer(old.context, old.nbytes, (node, layout, base))
    block.is_renamed = True
    storage.rename(block)


def _buffer_to_change(block: Block) -> Buffer:
    buffer = block.argument()
    block.host = block.host_parts = None
    return buffer


def _readers(block: Block, layout: Layout) -> list[Block]:
    """The live recipes that would see a change to `layout` of `block`."""
    readers = []
    for other in possible_readers(block.context, (block,)):
        if (recipe := other.recipe) is not None:
            node, _, base = recipe
            if base is block or (block in node.sources and _reads(node, block, layout)):
                readers.append(other)
    if block.is_exposed:  # It cannot be renamed. Such a reader has failed, and no array has it.
        return [reader for reader in readers if not reader.is_too_large]
    return readers


def _cannot_run(readers: list[Block]) -> bool:
    return any(reader.is_too_large for reader in readers)


def _reads(node: Node, block: Block, layout: Layout, except_through: Layout | None = None) -> bool:
    return any(
        source is block and view is not except_through and may_overlap(view, layout)
        for source, view in node.loads
    )
