"""Works out the `__all__` of a public module from what it has imported.

Type checkers cannot read a computed `__all__`, and would take it as empty. The public modules
therefore assign it under `if not TYPE_CHECKING`, and the checkers follow the `import *` lines.
"""

import re
from collections.abc import Iterable


def public_names(namespace: Iterable[str], *special: str) -> list[str]:
    """The names without a leading underscore, and `special`, with `int8` before `int16`."""
    names = [name for name in namespace if not name.startswith("_")]
    return sorted([*names, *special], key=_with_padded_numbers)


def _with_padded_numbers(name: str) -> str:
    return name if name.isalpha() else re.sub(r"\d+", lambda digits: digits[0].zfill(4), name)
