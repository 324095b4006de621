"""Makes a compiler's messages point at the user's own files and lines."""

import re

_MARK = re.compile(r'#line (\d+) "(.*)"$')
_WHOLE_TEXT = re.compile(
    r"(?<![\w./\\-])(?:input\.cl|<kernel>|program_source|<program source>):(\d+)"
)
"""What compilers that ignore `#line` in their messages call the text."""


def locate_messages(log: str, text: str) -> str:
    """A compiler's log about `text`, with the user's files and lines, and the first line cited."""
    places, code = [], {}
    name, number = "", 1
    for line in text.split("\n"):
        places.append(f"{name}:{number}" if name else "")
        if marked := _MARK.match(line):
            name, number = re.sub(r"\\(.)", r"\1", marked[2]), int(marked[1])
        else:
            code[places[-1]] = line.strip()
            number += 1

    def relocate(match: re.Match[str]) -> str:
        return "".join(places[int(match[1]) - 1 :][:1]) or match[0]

    log = _WHOLE_TEXT.sub(relocate, log).strip()
    cited = [place for place in code if place and f"{place}:" in log]
    first = min(cited, key=lambda place: log.index(f"{place}:"), default=None)
    return log if first is None or code[first] in log else f"{log}\n{first} is: {code[first]}"
