"""A user's program as the compiler gets it. Stored pickles name this module, so it must stay."""

from typing import NamedTuple


class UserSource(NamedTuple):
    name: str
    text: str
    options: tuple[str, ...]


def mark(line: int, name: str) -> str:
    """The directive that gives the next line its place in the user's file."""
    return f'#line {line} "{quoted(name)}"\n'


def quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ")
    return escaped.encode(errors="replace").decode()
