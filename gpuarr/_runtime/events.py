"""The handle that `gpuarr.evaluate` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import fork

if TYPE_CHECKING:
    from .context import Context


class Evaluation:
    """Work that has been handed to a device."""

    __module__ = "gpuarr"
    __slots__ = ("_events",)

    def __init__(self, events: dict[Context, Any]) -> None:
        self._events = events
        """Small work has None, and ends with whatever has been enqueued when it is asked about."""

    def wait(self) -> None:
        """Block until the work has finished."""
        for context, event in self._events.items():
            if event is None:
                context.finish()
            else:
                context.wait(event)
        self._events = {}

    def done(self) -> bool:
        """Whether the work has finished."""
        events = self._events
        for context, event in events.items():
            events[context] = context.mark() if event is None else event
        return all([context.is_done(event) for context, event in events.items()])  # noqa: C419


fork.leak_in_child(Evaluation, "_events")
