"""Replaces each `#include` of a user's program by the file's text.

The compiler does not do this for us, because the program cache must see every line, and drivers
differ on include paths with spaces. No condition is evaluated here: an include is expanded whatever
`#if` surrounds it, and the compiler skips what it should. To keep the text small, a header is left
out where it is certain that its guard would make the compiler skip it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .._runtime.user_source import mark, quoted
from .source_text import read, without_comments

_LOGICAL_LINE = re.compile(r"(?:\\\n|[^\n])*\n")
_DIRECTIVE = re.compile(r"\s*#\s*(\w*)\s*(.*?)\s*$")
_NAME = re.compile(r"\b[A-Za-z_]\w*")
_FILE = r'"[^"]+"|<[^>]+>'
_HAS_INCLUDE = re.compile(rf"\b__has_include\s*\(\s*(?:({_FILE})\s*\))?")
_NOT_DEFINED = re.compile(r"(?:ifndef |if !\s*defined[\s(]+)(\w+)[\s)]*")
_MOST_NESTED = 3
"""How often a file may be open at once. Templates include themselves once, with other macros."""
_MOST_EXPANSIONS = 10_000


class _Line(NamedTuple):
    text: str
    directive: str
    """Such as `ifdef`. Empty for code."""
    rest: str


class _Branch(NamedTuple):
    """A branch of an `#if` that the text has reached. Equal branches are taken together."""

    conditions: tuple[str, ...]
    """The directives from the `#if` up to this branch."""
    identity: object
    """None if the conditions mean the same wherever they stand, and otherwise unique."""


class Expander:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._open: list[Path | None] = []
        self._expansions = 0
        self._numbers: dict[str, int] = {}
        """A number for each file with `#pragma once`, from which its guard is made."""
        self._changed_in: dict[str, set[str]] = defaultdict(set)
        """For each macro, the files that have defined it so far; "" stands for an `#undef`."""
        self._constants: set[str] = set()
        """The macros that the options define without naming another, and that no file changes."""
        self._branches: list[_Branch] = []
        self._guarded: dict[Path | None, tuple[str, list[set[_Branch]]]] = {}
        """Each guarded header's macro, and the branches in which it has been included."""

    def expand_options(self, text: str) -> Iterator[str]:
        """`text` has the directives that stand for the options."""
        self._constants = set(re.findall(r"^#define (\w+) [\d.]*$", text, re.MULTILINE))
        return self.expand(text, "<defines>", None)

    def expand(self, text: str, name: str, path: Path | None) -> Iterator[str]:
        lines = [_parse(each) for each in _LOGICAL_LINE.findall(without_comments(text))]
        self._open.append(path)
        if any(map(_is_once, lines)):
            guard = f"GPUARR_INCLUDED_{self._numbers.setdefault(name, len(self._numbers))}"
            yield f"#ifndef {guard}\n"
            yield from self._lines(lines, name, path, guard)
            yield "#endif\n"
        else:
            yield from self._lines(lines, name, path, "")
        self._open.pop()

    def _lines(self, lines: list[_Line], name: str, path: Path | None, once: str) -> Iterator[str]:
        folder = path.parent if path else Path.cwd()
        guard = _guard_of(lines)
        if self._changed_in[guard] - {name}:  # Then its `#ifndef` is a condition like any other.
            guard = ""
        outside, is_in_guard = len(self._branches), False
        number, shown_name = 1, name
        yield mark(number, name)
        for line in lines:
            text, directive, rest = line
            number += text.count("\n")
            is_unconditional = len(self._branches) == outside
            if directive in ("include", "include_next"):
                yield from self._include(rest, folder, path if directive != "include" else None)
            elif _is_once(line):
                yield f"#define {once}" + "\n" * text.count("\n")
                if is_unconditional:
                    self._note_guard(path, once)
            elif directive in ("if", "elif", "define"):
                yield self._answer_has_include(line, folder)
            else:
                yield text

            if directive in ("define", "undef"):
                self._note_change(line, name)
            elif directive.startswith("if") and guard and not is_in_guard:
                is_in_guard = True
                self._note_guard(path, guard)
            elif directive.startswith("if"):
                self._enter((), line)
            elif directive.startswith("el") and not is_unconditional:
                self._enter(self._branches.pop().conditions, line)
            elif directive == "endif" and not is_unconditional:
                self._branches.pop()
            elif directive == "line" and (given := re.fullmatch(r'(\d+)\s*(?:"(.*)")?', rest)):
                number = int(given[1])
                shown_name = re.sub(r"\\(.)", r"\1", given[2]) if given[2] else shown_name
            # The compiler ignores the marks in a branch that it skips, so the next needs its own.
            if directive.startswith(("include", "el", "endif")):
                yield mark(number, shown_name)
        del self._branches[outside:]

    def _note_change(self, line: _Line, name: str) -> None:
        for macro in _NAME.findall(line.rest)[:1]:
            self._changed_in[macro].add(name if line.directive == "define" else "")
            if name != "<defines>":
                self._constants.discard(macro)

    def _note_guard(self, path: Path | None, macro: str) -> None:
        self._guarded.setdefault(path, (macro, []))[1].append(set(self._branches))

    def _enter(self, earlier: tuple[str, ...], line: _Line) -> None:
        conditions = (*earlier, f"{line.directive} {line.rest}")
        varies = any(
            each in ("__has_include", "__LINE__", "__COUNTER__")
            or (self._changed_in[each] and each not in self._constants)
            for each in _NAME.findall(" ".join(conditions))
        )
        self._branches.append(_Branch(conditions, object() if varies else None))

    def _would_be_skipped(self, path: Path) -> bool:
        macro, places = self._guarded.get(path, ("", []))
        here = set(self._branches)
        return "" not in self._changed_in[macro] and any(place <= here for place in places)

    def _include(self, written: str, folder: Path, after: Path | None) -> Iterator[str]:
        if not re.fullmatch(_FILE, written):
            yield _error(f"cannot follow #include {written}. Name the file in quotes.")
        elif (path := self._find(written, folder, after)) is None:
            searched = ", ".join(map(str, self._search_path(written, folder)))
            yield _error(
                f"{written[1:-1]} is not in {searched}. Add its folder with the option -I."
            )
        elif self._would_be_skipped(path):
            return
        elif self._open.count(path) >= _MOST_NESTED:
            yield _error(f"{path} includes itself. Give it an include guard.")
        else:
            self._expansions += 1
            if self._expansions > _MOST_EXPANSIONS:
                raise ValueError(
                    f"The program includes more than {_MOST_EXPANSIONS:,} files, among them "
                    f"{path}. Give its headers include guards, and include them outside of #if."
                )
            yield from self.expand(read(path), str(path), path)

    def _search_path(self, written: str, folder: Path) -> list[Path]:
        return [folder, *self._folders] if written[0] == '"' else [*self._folders, folder]

    def _find(self, written: str, folder: Path, after: Path | None = None) -> Path | None:
        """`after` is the file that asks with `#include_next`."""
        name = written[1:-1].replace("\\", "/")
        places = [*self._folders, folder] if after else self._search_path(written, folder)
        found = [*dict.fromkeys(p.resolve() for each in places if (p := each / name).is_file())]
        later = found[found.index(after) + 1 :] if after in found else found
        return later[0] if later else None

    def _answer_has_include(self, line: _Line, folder: Path) -> str:
        """The compiler would look in other folders than `#include` does here."""

        def answer(match: re.Match[str]) -> str:
            if line.directive == "define" and match.start() == 0:
                return match[0]  # A stand-in for compilers that lack it.
            if match[1] is None:  # The compiler refuses this name, if it comes to evaluate it.
                return "__has_include_needs_a_file_name_in_quotes("
            return "1" if self._find(match[1], folder) else "0"

        rest = _HAS_INCLUDE.sub(answer, line.rest)
        if rest == line.rest:
            return line.text
        return f"#{line.directive} {rest}" + "\n" * line.text.count("\n")


def _parse(text: str) -> _Line:
    directive = _DIRECTIVE.match(text.replace("\\\n", ""))
    return _Line(text, directive[1], directive[2]) if directive else _Line(text, "", "")


def _is_once(line: _Line) -> bool:
    if line.directive:
        return (line.directive, line.rest) == ("pragma", "once")
    return "".join(line.text.split()) == '_Pragma("once")'


def _guard_of(lines: Sequence[_Line]) -> str:
    """The macro of `#ifndef X`, `#define X`, ..., `#endif` around a whole file, or ""."""
    filled = [each for each in lines if each.text.strip("\\ \t\n") and not _is_once(each)]
    if len(filled) < 3:
        return ""
    opening = _NOT_DEFINED.fullmatch(f"{filled[0].directive} {filled[0].rest}")
    definition = [filled[1].directive, *filled[1].rest.split()]
    if not opening or definition not in (["define", opening[1]], ["define", opening[1], "1"]):
        return ""
    depth = 1
    for line in filled[1:-1]:
        depth += line.directive.startswith("if") - (line.directive == "endif")
        if depth == 0 or (depth == 1 and line.directive.startswith("el")):
            return ""
    return opening[1] if filled[-1].directive == "endif" else ""


def _error(message: str) -> str:
    return f'#error "{quoted(message)}"\n'
