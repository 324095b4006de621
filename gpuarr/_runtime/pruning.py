"""Leaves out of a program the functions and tables of `cl/math` that it cannot reach.

Macros paste names together, so names are compared by their stem: `FN(sin)`, `FAST(sin_)` and
`sin_f32_is_hard` are all `sin`, and stay or go together. Whatever is not plainly one definition
stays. A definition that is wrongly dropped makes the build fail; it cannot change a result.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable

_CODE = r"_(?:b8|[iu](?:8|16|32|64)|f(?:16|32|64)|c64|c128)"
_SUFFIXES = re.compile(rf"(?:{_CODE}|_fast|_is_hard|_)+$")
_COMMENT = re.compile(r"//.*")
_WORD = re.compile(r"\b[A-Za-z]\w*")
_ASSIGNED = re.compile(r" ([a-z]+) = ")
_DEFINITION = re.compile(
    rf"""
    ^(?<!\\\n) (?://.*\n)*
    (?:
        (?:INLINE|OUTLINE) [^\n{{]*?
        (?: \b(?:FN|FAST|IS_HARD)\((\w+)\) | \bJOIN\(FN\((\w+)\),\ {_CODE}\) | \b([a-z]\w*) ) \(
        (?: .*\}} | .*\n (?:[ \#].*\n|\n)*+ \}} )
      | static\ __constant\ \w+\ ([a-z]\w*) \[ [^;\#]* \}};
      | [A-Z]\w* \( (?:\w+,\ )? ([a-z]\w*_) \)  # A macro that defines one, as in float16.cl.
    ) \n\n?
    """,
    re.MULTILINE | re.VERBOSE,
)


class Piece:
    """A stretch of source."""

    def __init__(self, text: str, defines: str | None = None) -> None:
        self.text = text
        self.defines = defines
        """The stem of its name, if the piece is only needed where that is mentioned."""

    @functools.cached_property
    def mentions(self) -> frozenset[str]:
        """A variable such as `sign` is no mention of the function, unless that is also called."""
        code = _COMMENT.sub("", self.text)
        variables = {
            name
            for name in _ASSIGNED.findall(code)
            if f"{name}(" not in code and f"FN({name})" not in code
        }
        return frozenset(map(_stem, set(_WORD.findall(code)) - variables))


@functools.lru_cache(maxsize=8192)
def _stem(name: str) -> str:
    return _SUFFIXES.sub("", name) if "_" in name else name


def split(text: str) -> list[Piece]:
    """The definitions in a file of `cl/math`, and what lies between them."""
    pieces, end = [], 0
    for found in _DEFINITION.finditer(text):
        if _stands_alone(found[0]):
            name = next(filter(None, found.groups()))
            pieces += [Piece(text[end : found.start()]), Piece(found[0], _stem(name))]
            end = found.end()
    return [each for each in (*pieces, Piece(text[end:])) if each.text]


def _stands_alone(text: str) -> bool:
    pairs = ("{", "}"), ("\n#if", "\n#endif"), ("\n#define", "\n#undef")
    return all(text.count(opening) == text.count(closing) for opening, closing in pairs)


def join_needed(pieces: Iterable[Piece]) -> str:
    pieces = list(pieces)
    unreached: dict[str, list[Piece]] = {}
    waiting = []
    for piece in pieces:
        if piece.defines is None:
            waiting.append(piece)
        else:
            unreached.setdefault(piece.defines, []).append(piece)
    while waiting and unreached:
        for stem in waiting.pop().mentions & unreached.keys():
            waiting += unreached.pop(stem)
    return "".join([piece.text for piece in pieces if piece.defines not in unreached])
