"""Reads a user's OpenCL C, whichever editor saved it."""

import json
import re
from pathlib import Path

_LITERAL_OR_COMMENT = re.compile(
    r"""(?P<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//(?:\\\n|[^\n])*|/\*.*?\*/""", re.S
)


def read(path: Path) -> str:
    data = path.read_bytes()
    # Code is ASCII, so only a comment can lose a character to a wrong guess.
    return data.decode(json.detect_encoding(data), errors="replace")


def without_comments(text: str) -> str:
    """`text` with plain line ends and blanks for comments; everything else keeps its place."""

    def blank(match: re.Match[str]) -> str:
        # A line end in a comment does not end a directive.
        return match["literal"] or re.sub(r"[^\n]", " ", match[0]).replace("\n", "\\\n")

    plain = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    return _LITERAL_OR_COMMENT.sub(blank, re.sub(r"\\[ \t]+\n", "\\\\\n", plain)) + "\n\n"
