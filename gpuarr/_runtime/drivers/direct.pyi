from collections.abc import Sequence
from typing import Any

ENTRY_POINTS: tuple[str, ...]

class Queue:
    def __init__(self, queue: int, set_argument: int, enqueue: int, read: int) -> None: ...
    def launch(
        self,
        address: int,
        global_size: Sequence[int],
        local_size: Sequence[int] | None,
        arguments: Sequence[object],
    ) -> bool:
        """Enqueue the kernel at `address`, and say whether that worked."""

    def read(self, host: Any, memory: int, offset: int) -> bool:
        """Fill a C-contiguous array from a buffer, wait, and say whether that worked."""
