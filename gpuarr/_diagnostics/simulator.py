"""Runs a command on the Oclgrind simulator, and reads the faults from its log."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from .._runtime import settings

MAX_MESSAGES = 20_000
_BUILD_OPTIONS = (
    "-fdebug-compilation-dir=/",  # Keeps the paths in messages absolute.
    # Inlining a function with a restrict pointer leaves a call that Oclgrind cannot run.
    *("-fno-inline", "-Drestrict=", "-D__restrict=", "-D__restrict__="),
    "-DGPUARR_SIMULATED",
)
_OPTIONS = (
    "--data-races",
    *("--max-errors", str(MAX_MESSAGES)),
    *("--build-options", " ".join(_BUILD_OPTIONS)),
)


class Fault(NamedTuple):
    what: str
    kernel: str
    places: tuple[tuple[str, int], ...]
    """Files and lines. A race has one for each of its sides."""


def simulate(simulator: str, command: Sequence[str]) -> tuple[int, str]:
    """The command's exit status and Oclgrind's log."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as reader:
        # Each new OpenCL context truncates the log, which does nothing to a pipe.
        pipe = Path(folder, "log")
        os.mkfifo(pipe)
        log = reader.submit(pipe.read_text, encoding="utf-8", errors="replace")
        with pipe.open("w"):  # The reader must not see an end between two contexts.
            status = subprocess.call(
                [simulator, *_OPTIONS, "--log", pipe, *command],
                # A cached program may have been built without those options.
                env=os.environ | {settings.CHECKING: "1", "GPUARR_CACHE_DIR": folder},
            )
        return status, log.result()


def faults(log: str) -> Iterator[tuple[Fault, str]]:
    """Each message of the log, with the work-items that it names."""
    for message in re.split(r"^(?=\S)", log, flags=re.MULTILINE):
        if not message.strip() or "errors generated - suppressing" in message:
            continue
        what = re.sub(r" at (\w+) memory address \w+", r" in \1 memory", message.split("\n")[0])
        kernel = re.search(r"Kernel: +(\S+)", message)
        lines = re.findall(r"At line (\d+) \(column \d+\) of (.*):$", message, re.MULTILINE)
        places = tuple(sorted({(file, int(number)) for number, file in lines}))
        if not kernel:  # Such as a failure of the simulator itself, which the next line explains.
            what = " ".join(message.split())
        items = " and ".join(re.findall(r"Global(\(.*?\))", message))
        yield Fault(what, kernel[1] if kernel else "", places), items
