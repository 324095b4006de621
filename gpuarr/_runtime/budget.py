"""How much of a device's memory is in use, and how much may be."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import settings
from .errors import SettingError

SETTING = "GPUARR_MEMORY_LIMIT"

reclaimers: list[Callable[[Any], None]] = []
"""Functions of the layers above that free memory in a `Context`. They run before an allocation
fails."""

_LIMIT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e\+?\d{1,2})?)\s*(?:(%)|(?:([kmgt])(i?))?b?)")


@dataclass(frozen=True, slots=True)
class MemoryUse:
    """In bytes: `used` by arrays, `pooled` for reuse, and the `peak` and `limit` of their sum."""

    used: int
    pooled: int
    peak: int
    limit: int


def limit_in_bytes(limit: float | str | None, capacity: int) -> int:
    """What `limit` comes to on a device of `capacity` bytes. None is the default limit."""
    if limit is None:
        typed = settings.read(SETTING)
        try:
            return limit_in_bytes(typed, capacity) if typed else capacity
        except ValueError as error:
            raise SettingError(f"{SETTING}={error}") from None
    if isinstance(limit, bool) or not isinstance(limit, str | numbers.Real):
        raise TypeError(f"A memory limit is a number of bytes or a string, not {limit!r}.")
    count = parse_size(limit, capacity) if isinstance(limit, str) else limit
    if count is None or not 1 <= count < math.inf:
        raise ValueError(
            f"{limit!r} is not a memory limit. Write a positive size without commas, such as 512MB "
            "or 1.5 GiB, or a share of the device's memory, such as 50%."
        )
    return int(count)


def parse_size(text: str, capacity: int) -> int | None:
    """The bytes of a size or of a share of `capacity`, or None for a text that means nothing."""
    match = _LIMIT.fullmatch(text.strip().lower())
    if not match:
        return None
    from fractions import Fraction  # Here, to keep `import gpuarr` quick.

    number, is_share, prefix, is_binary = Fraction(match[1]), *match.groups()[1:]
    if is_share:
        return int(capacity * number / 100) if number <= 100 else None
    power = "kmgt".index(prefix) + 1 if prefix else 0
    count = number * (1024 if is_binary else 1000) ** power
    return None if 0 < count < 1 else int(count)
