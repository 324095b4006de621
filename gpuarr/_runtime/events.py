"""The handle that `gpuarr.evaluate` returns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import fork

if TYPE_CHECKING:
    from .context import Context


class Evaluation:
    """Work that has been handed to a device."""

    __module__ = "gpuarr"
    __slots__ = ("_events",)

    def __init__(self, events: Mapping[Context, Any]) -> None:
        self._events = events

    def wait(self) -> None:
        """Block until the work has finished."""
        for context, event in self._events.items():
            context.wait(event)

    def done(self) -> bool:
        """Whether the work has finished."""
        return all(context.is_done(event) for context, event in self._events.items())


fork.leak_in_child(Evaluation, "_events")
