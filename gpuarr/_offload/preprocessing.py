"""Turns a user's OpenCL C, defines and options into one self-contained text."""

from __future__ import annotations

import math
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .._runtime.signature import c_name
from .._runtime.user_source import UserSource
from .includes import Expander
from .source_text import read, without_comments

_WITH_A_VALUE = ("-D", "-U", "-I", "-iquote", "-isystem", "-include")


def from_file(
    path: Path, defines: Mapping[str, object] | None, options: str | Sequence[str]
) -> UserSource:
    return prepare(read(path), path.resolve(), defines, options)


def prepare(
    text: str, path: Path | None, defines: Mapping[str, object] | None, options: str | Sequence[str]
) -> UserSource:
    """Without a `path`, the text's own includes are relative to the working folder."""
    given = _sort_options(options)
    given.macros.update(defines or {})
    name = "<source>" if path is None else str(path)
    header = "".join(_define(*each) for each in given.macros.items())
    header += "".join(f"#undef {each}\n" for each in given.undefined if each not in (defines or {}))
    header += "".join(f'#include "{each}"\n' for each in given.included)
    expander = Expander(given.folders)
    pieces = [*expander.expand_options(header), *expander.expand(text, name, path)]
    return UserSource(name, "".join(pieces), tuple(given.for_the_compiler))


class _Options(NamedTuple):
    folders: list[Path]
    macros: dict[str, object]
    undefined: list[str]
    included: list[str]
    for_the_compiler: list[str]


def _sort_options(options: str | Sequence[str]) -> _Options:
    """Take out the options of the preprocessor, since the compiler never sees a file or a `-D`."""
    if isinstance(options, str):
        lexer = shlex.shlex(options, posix=True)
        lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # Windows paths.
        options = list(lexer)
    words = (os.fspath(each).strip() for each in options)
    given = _Options([], {}, [], [], [])
    for word in words:
        option = next((each for each in _WITH_A_VALUE if word.startswith(each)), None)
        if option is None:
            given.for_the_compiler.extend(word.split())
        elif not (value := word.removeprefix(option).strip() or next(words, "")):
            raise ValueError(f"The option {word} needs a value.")
        elif option == "-D":
            name, equals, body = value.partition("=")
            given.macros[name] = body if equals else 1
            given.undefined[:] = (each for each in given.undefined if each != name)
        elif option == "-U":
            given.undefined.append(value)
        else:
            place = os.path.expanduser(value.strip("\"'"))
            if option == "-include":
                given.included.append(place)
            else:
                given.folders.append(Path(place).absolute())
    return given


def _define(name: str, value: object) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_]\w*(\(.*\))?", name.strip()):
        raise ValueError(f"{name!r} is not the name of a macro.")
    body = without_comments(_spelling(name, value)).replace("\\\n", "").replace("\n", " ")
    return f"#define {name.strip()} {body.strip()}\n"


def _spelling(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int | np.integer | np.bool_):
        return str(int(value))
    if isinstance(value, float | np.floating):
        if not math.isfinite(value):
            return "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
        return repr(float(value)) + ("" if isinstance(value, float) else "f")
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return c_name(np.dtype(value))
    raise TypeError(
        f"The define {name} must be a string, a real number or a NumPy dtype, not {value!r}."
    )
