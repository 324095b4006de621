"""The text of the report: plain, and with nothing that identifies the user."""

from __future__ import annotations

import contextlib
import getpass
import importlib.metadata
import os
import platform
import re
import textwrap
from collections import Counter
from collections.abc import Sequence

import gpuarr as ga

from ..._diagnostics.selftest.outcome import Outcome
from ..._runtime.capabilities import Capabilities
from ..devices import facts_of

FORMAT_VERSION = 1
NAME_WIDTH = 33

_FIRST_LINES, _LAST_LINES = 25, 10
_LONGEST_LINE = 240
_HOME_FOLDER = re.compile(r"(\b[a-z]:)?[\\/]+(home|users)[\\/]+[^\\/\n]+", re.IGNORECASE)


def heading(device: Capabilities) -> str:
    packages = (f"{name} {importlib.metadata.version(name)}" for name in ("numpy", "pyopencl"))
    settings = (f"{name}={os.environ[name]}" for name in os.environ if name.startswith("GPUARR_"))
    facts = {
        "software": ", ".join(
            [f"gpuarr {ga.__version__}", f"Python {platform.python_version()}", *packages]
        ),
        "system": platform.platform(),
        "device": device.name,
        "platform": device.platform_version,
        **facts_of(device),
        "kernels": f"for CPUs, {device.vector_bytes}-byte SIMD"
        if device.cpu_kernels
        else "for GPUs",
        "CUDA": ".".join(map(str, device.cuda_capability or ())),
        "settings": anonymous(" ".join(sorted(settings))),
    }
    lines = (f"{name:<10}{value}" for name, value in facts.items() if value)
    return "\n".join([f"gpuarr selftest, report format {FORMAT_VERSION}", "", *lines, ""])


def result(outcome: Outcome, seconds: float, earlier: Sequence[Outcome]) -> str:
    """What follows a check's name."""
    line = f"{outcome.status:<8}{seconds:5.1f} s  {outcome.summary}"
    if not outcome.details:
        return line
    is_repeat = any(each.details == outcome.details for each in earlier)
    details = "As above." if is_repeat else _shortened(anonymous(outcome.details))
    return f"{line}\n{textwrap.indent(details, '    ')}"


def conclusion(outcomes: Sequence[Outcome], total: int, seconds: float) -> str:
    counts = Counter(each.status for each in outcomes)
    counts["NOT RUN"] += total - len(outcomes)
    tally = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
    return f"\n{'PASSED' if has_passed(outcomes, total) else 'FAILED'} in {seconds:.0f} s: {tally}."


def has_passed(outcomes: Sequence[Outcome], total: int) -> bool:
    return sum(each.passes for each in outcomes) == total


def anonymous(text: str) -> str:
    """Without home folders and the user's name, which paths in build logs often hold."""
    home = os.path.expanduser("~").rstrip("\\/")
    if home:
        text = re.sub(rf"{re.escape(home)}\b", "~", text)
    text = _HOME_FOLDER.sub("~", text)
    with contextlib.suppress(KeyError, OSError):  # A container's user may have no name.
        name = re.escape(getpass.getuser())
        text = re.sub(rf"(?<![^\W_]){name}(?![^\W_])", "USER", text, flags=re.IGNORECASE)
    return text


def _shortened(text: str) -> str:
    """In ASCII, which every terminal and file can take."""
    text = re.sub(r"\x1b\[[\d;]*m|\0", "", text).encode("ascii", "replace").decode()
    lines = [line[:_LONGEST_LINE] for line in text.splitlines() if line.strip()]
    if (extra := len(lines) - _FIRST_LINES - _LAST_LINES) > 1:
        lines[_FIRST_LINES:-_LAST_LINES] = [f"({extra} more lines)"]
    return "\n".join(lines)
