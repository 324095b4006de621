"""Holds Ctrl-C back during a write that takes several launches or transfers."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator
from types import FrameType


@contextlib.contextmanager
def deferred() -> Iterator[None]:
    """Handle SIGINT at the end of the block, which must not take long."""
    handler = signal.getsignal(signal.SIGINT)
    # Only a Python handler raises, and only in the main thread.
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[FrameType | None] = []
    try:
        signal.signal(signal.SIGINT, lambda _, frame: received.append(frame))
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            handler(signal.SIGINT, received[0])
