"""Text for a standard output that is not in UTF-8, as in a pipe on Windows."""

import sys

_PLAIN = {"·": "*", "…": "~", "µ": "u", "²": "2", "³": "3"}


def printable(text: str) -> str:
    """`text` with one ASCII character for each that `print` would refuse, so columns stay."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    refused = (each for each in set(text) if not each.encode(encoding, "ignore"))
    return text.translate({ord(each): _PLAIN.get(each, "?") for each in refused})
