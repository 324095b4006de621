"""Halves a build on the PoCL that pip installs, which spends most of one reading `opencl-c.h`.

A program gets only the declarations whose names it mentions, cut from that same file. All overloads
of a name stay or go together, and OpenCL C refuses an undeclared function, so the program either
compiles to the same code or not at all.
"""

from __future__ import annotations

import functools
import importlib.util
import re
import string
from pathlib import Path

from ..capabilities import Capabilities

OPTION = "-D_OPENCL_H_"
"""The header's include guard."""

_WHEEL_VERSION = "OpenCL 3.0 PoCL 3.0-rc2 Linux, Release, RELOC, LLVM 14."
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_DIRECTIVE_OR_DECLARATION = re.compile(r"#(?:.*\\\n)*.*|[^\s#][^;#]*;")
_FUNCTION = re.compile(r"[^#(]*?\b(?!__)(\w+)\s*\(")


def with_declarations(device: Capabilities, source: str) -> str | None:
    """What to compile with `OPTION` in place of `source`. None for any other driver."""
    if not device.platform_version.startswith(_WHEEL_VERSION) or not (header := _header()):
        return None
    mentioned = {"", *map(_family, set(re.findall(r"\w+", source)))}
    kept = (text for family, text in header if family in mentioned)
    return "\n".join(("#undef _OPENCL_H_", *kept, source))


def _family(name: str) -> str:
    """A macro may paste on the width, as in `vload_half8`."""
    return name.rstrip(string.digits)


@functools.cache
def _header() -> list[tuple[str, str]]:
    """Each piece, after the family of the function that it declares, or "" if none."""
    if (wheel := importlib.util.find_spec("pocl_binary_distribution")) is None or not wheel.origin:
        return []
    folder = Path(wheel.origin).parent / ".libs/share/pocl/include"
    try:
        text, base = (
            (folder / name).read_text("utf-8") for name in ("opencl-c.h", "opencl-c-base.h")
        )
    except OSError:
        return []
    text = _COMMENT.sub("", text.replace('#include "opencl-c-base.h"', base))
    return [
        (_family(found[1]) if (found := _FUNCTION.match(piece)) else "", piece)
        for piece in _DIRECTIVE_OR_DECLARATION.findall(text)
    ]
