"""Reads `--size` as people type it."""

from __future__ import annotations

import re
from fractions import Fraction

_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_WHOLE = re.compile(r"[1-9]\d*(_\d+)*")
_POWER = re.compile(r"(\d+)(?:\^|\*\*)(\d{1,2})")
_SCALED = re.compile(r"(\d+(?:\.\d+)?)(?:e\+?(\d{1,2})|([kmg]))")
_EXPONENTS = {"k": 3, "m": 6, "g": 9}
_LIMIT = 2**63


def parse_sizes(text: str) -> list[int]:
    """The sizes in `text`, which commas or spaces separate."""
    joined = re.sub(r"\s*(\^|\*\*)\s*", r"\1", text.lower())
    words = [word.strip(",") for word in joined.split()]
    sizes = [_size(part, text) for word in words if word for part in _split(word)]
    if not sizes:
        raise ValueError("no size is given. Write one such as 1000, 1e6 or 2^20.")
    return sizes


def _split(word: str) -> list[str]:
    if not _GROUPED.fullmatch(word):
        return word.split(",")
    if ",0" in word:  # No size starts with a zero, so these commas mark thousands.
        return [word.replace(",", "")]
    raise ValueError(
        f"{word!r} could be one size or several. Write {word.replace(',', '_')} for one, "
        f'or "{word.replace(",", " ")}" for several.'
    )


def _size(part: str, text: str) -> int:
    value = Fraction(0)
    if _WHOLE.fullmatch(part):
        value = Fraction(int(part))
    elif power := _POWER.fullmatch(part):
        value = Fraction(int(power[1]) ** int(power[2]))
    elif scaled := _SCALED.fullmatch(part):
        value = Fraction(scaled[1]) * 10 ** int(scaled[2] or _EXPONENTS[scaled[3]])
    if value.denominator != 1 or not 1 <= value < _LIMIT:
        raise ValueError(
            f"{text!r} is not a size. Write a positive whole number, such as 1000, 1e6 or 2^20."
        )
    return int(value)
