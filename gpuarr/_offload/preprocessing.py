"""Turns a user's OpenCL C, defines and options into one self-contained text. Touches no driver.

Includes are expanded here, not by the compiler: the program cache must see every line, and
drivers differ on include paths with spaces.
"""

from __future__ import annotations

import json
import math
import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from .._runtime.signature import c_name
from .._runtime.user_source import UserSource, mark, quoted

_LITERAL_OR_COMMENT = re.compile(
    r"""(?P<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//(?:\\\n|[^\n])*|/\*.*?\*/""", re.S
)
_LOGICAL_LINE = re.compile(r"(?:\\\n|[^\n])*\n")
_DIRECTIVE = re.compile(r"\s*#\s*(\w+)\s*(.*?)\s*$")
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b", re.M)
_GUARD = re.compile(r"\s*#\s*(?:ifndef\s|if\s*!\s*defined[\s(])\s*(\w+)[\s)]*#\s*define\s+\1\b")


def from_file(
    path: Path, defines: Mapping[str, object] | None, options: str | Sequence[str]
) -> UserSource:
    return prepare(read(path), path.resolve(), defines, options)


def prepare(
    text: str, path: Path | None, defines: Mapping[str, object] | None, options: str | Sequence[str]
) -> UserSource:
    """Without a `path`, the text's own includes are relative to the working folder."""
    folders, macros, others = _sort_options(options)
    macros.update(defines or {})
    name = "<source>" if path is None else str(path)
    header = mark(1, "<defines>") + "".join(_define(*each) for each in macros.items())
    return UserSource(name, header + "".join(_Expander(folders).expand(text, name, path)), others)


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


class _Expander:
    """Expands every include, whatever `#if` surrounds it. The compiler skips what it should."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._open: list[Path | None] = []
        self._numbers: dict[str, int] = {}

    def expand(self, text: str, name: str, path: Path | None) -> Iterator[str]:
        text = without_comments(text)
        is_once = bool(_ONCE.search(text))
        if path in self._open:
            if not is_once and not _GUARD.match(text):
                yield _error(f"{name} includes itself. Give it an include guard.")
            return
        if is_once:
            guard = f"GPUARR_INCLUDED_{self._numbers.setdefault(name, len(self._numbers))}"
            yield f"#ifndef {guard}\n#define {guard}\n"
        self._open.append(path)
        yield from self._lines(_ONCE.sub("", text), name, path)
        self._open.pop()
        if is_once:
            yield "#endif\n"

    def _lines(self, text: str, name: str, path: Path | None) -> Iterator[str]:
        number = 1
        yield mark(number, name)
        for line in _LOGICAL_LINE.findall(text):
            directive = _DIRECTIVE.match(line.replace("\\\n", ""))
            word, rest = directive.groups() if directive else ("", "")
            if word == "include":
                yield from self._include(rest, path.parent if path else Path.cwd())
            else:
                yield line
            number += line.count("\n")
            # A branch that the compiler skips takes the marks in it along.
            if word in ("include", "elif", "else", "endif"):
                yield mark(number, name)

    def _include(self, written: str, folder: Path) -> Iterator[str]:
        if not re.fullmatch(r'".+"|<.+>', written):
            yield _error(f"cannot follow #include {written}. Name the file in quotes.")
            return
        folders = [folder, *self._folders] if written[0] == '"' else [*self._folders, folder]
        for each in folders:
            if (path := each / written[1:-1].replace("\\", "/")).is_file():
                path = path.resolve()
                yield from self.expand(read(path), str(path), path)
                return
        searched = ", ".join(map(str, folders))
        yield _error(f"{written[1:-1]} is not in {searched}. Add its folder with the option -I.")


def _error(message: str) -> str:
    return f'#error "{quoted(message)}"\n'


def _sort_options(
    options: str | Sequence[str],
) -> tuple[list[Path], dict[str, object], tuple[str, ...]]:
    """The include folders, the macros, and the options that are left for the compiler."""
    if isinstance(options, str):
        lexer = shlex.shlex(options, posix=True)
        lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""  # Windows paths.
        options = list(lexer)
    words = (os.fspath(each).strip() for each in options)
    folders, others = [], []
    macros: dict[str, object] = {}
    for word in words:
        if word[:2] not in ("-I", "-D"):
            others += word.split()
        elif not (value := word[2:].strip() or next(words, "")):
            raise ValueError(f"The option {word} needs a value.")
        elif word[:2] == "-I":
            folders.append(Path(value.strip("\"'")).expanduser().absolute())
        else:
            name, equals, body = value.partition("=")
            macros[name] = body if equals else 1
    return folders, macros, tuple(others)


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
