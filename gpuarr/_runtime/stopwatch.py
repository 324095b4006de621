"""Times kernels while a profile is running."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any

import pyopencl as cl

from .records import Grid


class Stopwatch:
    """Runs one kernel at a time on a queue of its own, while the device's usual queue is idle.

    A queue that times its commands is slower, so the usual one never does. Waiting before and
    after keeps the order of the two, keeps kernels out of a transfer's time, and holds no events.
    """

    def __init__(self, queue: Any, drain: Callable[[], None], has_event_times: bool) -> None:
        self._drain_usual_queue = drain
        self._has_event_times = has_event_times
        self._queue = cl.CommandQueue(
            queue.context, queue.device, cl.command_queue_properties.PROFILING_ENABLE
        )

    def run(self, kernel: Any, grid: Grid, arguments: Sequence[object]) -> float:
        """The kernel's seconds. The caller holds the device's lock."""
        self._drain_usual_queue()
        start = time.perf_counter()
        event = kernel(self._queue, *grid, *arguments)
        event.wait()
        on_the_wall = time.perf_counter() - start
        ticks = event.profile.end - event.profile.start if self._has_event_times else 0
        return ticks * 1e-9 if ticks > 0 else on_the_wall  # Older Mesa reports zeros.
