"""Finds where a loop in the user's program turns, so that its expression is cut there.

An expression that a loop feeds back into itself grows without end. If it is always cut at the same
place in the loop's body, every piece has the same formula, and one kernel serves them all.

A loop shows when an operation depends on an earlier result from its own *site*: the same place in
the code, reached through the same calls. Only operations at the end of a long chain are watched.

At a cut, the other recipes of that chain become *carried*. One that the program then uses is
evaluated, so that the next piece starts from data, and from the next cut on it is stored in the
same kernel. One that nobody uses again, such as a named temporary, is never stored.
"""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

from . import node as nodes
from . import readers
from .node import Node
from .storage import Block

# Depths of an expression; see `Node.depth`.
_watched_from = 16
_CUT_FROM = 32
_NOTICED_FROM = 64
"""Shorter loops stay whole. At twice `_CUT_FROM`, a known site comes before a new one is found."""
_NOTICED_ANYWHERE_FROM = 256
"""Until then, only the first operation of the loop's body is taken, where least is carried."""
_SHALLOWEST = 2

_USERS_FRAMES = 3
_MOST_SITES = 1 << 14
_MOST_CARRIED = 32
_MOST_FORMULAS = 3


class Site:
    __slots__ = ("depth", "formulas", "latest", "needed")

    def __init__(self) -> None:
        self.latest = 0
        """The serial number of the last node that was made here."""
        self.depth = 0
        """If a loop turns here, the depth from which it is cut."""
        self.needed: set[int] = set()
        """Which carried recipes the program goes on to use, counted from the newest."""
        self.formulas: set[object] = set()


_sites: dict[tuple[int, ...], Site] = {}
_previous_place: tuple[int, ...] = ()


def turning_site(node: Node) -> Site | None:
    """The site of a node that has just been made, if the expression should be cut there."""
    global _previous_place
    if node.depth < _watched_from:
        return None
    place, before = _place(), _previous_place
    _previous_place = place
    site = _sites.get(place)
    if site is None:
        if len(_sites) >= _MOST_SITES:
            _sites.clear()
        site = _sites[place] = Site()
    earlier, site.latest = site.latest, node.serial
    if site.depth:
        return site if node.depth >= site.depth else None
    if node.depth < _NOTICED_FROM or earlier < node.oldest:
        return None
    if node.depth < _NOTICED_ANYWHERE_FROM and not _has_jumped_back(before, place):
        return None
    if earlier not in [each.serial for each in nodes.in_order([node])]:
        return None
    site.depth = _CUT_FROM
    return site


def _place() -> tuple[int, ...]:
    """The code and the instruction of each calling frame, innermost first."""
    place: list[int] = []
    frame: FrameType | None = sys._getframe(0)
    users_frames = 0
    while frame is not None and users_frames < _USERS_FRAMES:
        place.append(id(frame.f_code))
        place.append(frame.f_lasti)
        name = frame.f_globals.get("__name__")
        users_frames += not (isinstance(name, str) and name.startswith("gpuarr."))
        frame = frame.f_back
    return tuple(place)


def _has_jumped_back(before: tuple[int, ...], place: tuple[int, ...]) -> bool:
    """Whether the outermost frame that has moved is now at an earlier instruction."""
    earlier = dict(zip(before[::2], before[1::2], strict=True))
    for code, instruction in zip(place[-2::-2], place[::-2], strict=True):
        if earlier.get(code, instruction) != instruction:
            return instruction < earlier[code]
    return True


def carry(block: Block, site: Site | None) -> list[Block]:
    """Mark the recipes that a cut at `block` leaves, and return those to evaluate with it.

    Without a site, the expression has simply grown too long, and nothing is known of them.
    """
    root: Node = block.recipe[0]
    chosen: list[Block] = []
    number = 0
    for other in reversed(readers.pending_blocks(block.context)):
        node: Node = other.recipe[0]
        if other is block or node.serial < root.oldest or not node.depth or other.carried:
            continue
        if number == _MOST_CARRIED:
            break
        if site is None or number in site.needed:
            chosen.append(other)
        other.carried = site, number
        number += 1
    return chosen


def note_use(block: Block) -> None:
    site, number = block.carried
    if site is not None:
        site.needed.add(number)


def note_formula(site: Site, formula: Any) -> None:
    """If the turns of a loop differ, pieces of several turns differ in many more ways."""
    global _watched_from
    if site.depth > _SHALLOWEST:
        site.formulas.add(formula)
        if len(site.formulas) > _MOST_FORMULAS:
            site.depth = _watched_from = _SHALLOWEST
            site.formulas.clear()
