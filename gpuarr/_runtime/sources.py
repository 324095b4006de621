"""Reads device code from `cl/`."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from .capabilities import Capabilities

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the folder inside the package; a checkout holds it beside the package.
_ROOT = _PACKAGE / "cl" if (_PACKAGE / "cl").is_dir() else _PACKAGE.parent / "cl"
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)
_ONCE = "#pragma once\n"


def assemble(files: Sequence[str], defines: Mapping[str, object]) -> str:
    """One self-contained program: the defines, then the files with their includes expanded.

    Includes name a path below `cl/`. They are expanded here, whatever `#if` surrounds them, so
    that the program cache sees every line that the compiler will. A file that contains
    `#pragma once` is expanded only the first time.
    """
    done: set[str] = set()

    def expand(name: str) -> str:
        if name in done:
            return ""
        text = _read(name)
        if _ONCE in text:
            done.add(name)
            text = text.replace(_ONCE, "")
        return _INCLUDE.sub(lambda match: expand(match[1]), text)

    return _header(defines) + "\n".join(map(expand, files))


def outline(files: Sequence[str], defines: Mapping[str, object]) -> str:
    """As `assemble`, for a reader: only the last file is spelled out."""
    includes = "".join(f'#include "{name}"\n' for name in files[:-1])
    return f"{_header(defines)}{includes}\n{_read(files[-1])}"


def device_defines(device: Capabilities) -> dict[str, object]:
    """What every program of ours is told about its device."""
    return {
        "CPU_KERNELS": device.cpu_kernels,
        "HAS_EXACT_DIVIDE_SQRT": device.exact_divide_sqrt,
        "HAS_FLOAT64": device.has_float64,
        "HAS_FMA": device.has_fma,
        "VECTOR_BYTES": device.vector_bytes,
    }


def _header(defines: Mapping[str, object]) -> str:
    return "".join(
        f"#define {name} {int(value) if isinstance(value, bool) else value}\n"
        for name, value in defines.items()
    )


@functools.cache
def _read(name: str) -> str:
    return (_ROOT / name).read_text(encoding="utf-8")
