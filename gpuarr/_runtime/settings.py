"""Environment variables as people type them."""

import os

CHECKING = "GPUARR_CHECKING"
"""`gpuarr check` sets it for the script that it runs on the simulator."""


def read(name: str) -> str:
    """Empty for a variable that is not set."""
    return cleaned(os.environ.get(name, ""))


def cleaned(typed: str) -> str:
    """Without outer spaces, and the quotes that Windows' `set` and Docker's env files leave on."""
    text = typed.strip()
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1].strip() if is_quoted else text


def is_on(name: str) -> bool:
    return read(name).lower() not in ("", "0", "false", "no", "off")
