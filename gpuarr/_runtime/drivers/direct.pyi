from collections.abc import Callable, Sequence
from typing import Any

ENTRY_POINTS: tuple[str, ...]

class Queue:
    may_send: bool
    """Whether launches may be handed to a second thread."""

    def __init__(
        self,
        queue: int,
        set_argument: int,
        enqueue: int,
        read: int,
        lost: Callable[[int], Exception],
    ) -> None:
        """`lost` makes the error for the status of a launch that failed on that thread."""

    def launch(
        self,
        kernel: object,
        address: int,
        has_run: bool,
        global_size: Sequence[int],
        local_size: Sequence[int] | None,
        arguments: Sequence[object],
    ) -> bool:
        """Enqueue a kernel, and say whether that worked. Only one that `has_run` is handed on."""

    def catch_up(self) -> None:
        """Wait until every launch so far is in the driver's queue."""

    def read(self, host: Any, memory: int, offset: int) -> bool:
        """Fill a C-contiguous array from a buffer, wait, and say whether that worked."""
