"""`gpuarr check`: runs a script on the Oclgrind simulator, and reports its kernels' faults."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click

from .._runtime import settings, user_source

_INSTALL = (
    "gpuarr check needs Oclgrind, and there is no `oclgrind` on the PATH. Install it with "
    "`apt install oclgrind` (Debian, Ubuntu), `brew install oclgrind` or "
    "`conda install -c conda-forge oclgrind`."
)
_MAX_MESSAGES = 20_000
_BUILD_OPTIONS = (
    "-fdebug-compilation-dir=/",  # Keeps the paths in messages absolute.
    # Inlining a function with a restrict pointer leaves a call that Oclgrind cannot run.
    *("-fno-inline", "-Drestrict=", "-D__restrict=", "-D__restrict__="),
)
_OPTIONS = (
    "--data-races",
    *("--max-errors", str(_MAX_MESSAGES)),
    *("--build-options", " ".join(_BUILD_OPTIONS)),
)
_MAX_SHOWN = 10


class Fault(NamedTuple):
    what: str
    kernel: str
    places: tuple[tuple[str, int], ...]
    """Files and lines. A race has one for each of its sides."""


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("script", type=click.Path(exists=True, dir_okay=False))
@click.argument("arguments", metavar="[ARGS]...", nargs=-1, type=click.UNPROCESSED)
def check(script: str, arguments: tuple[str, ...]) -> None:
    """Find out-of-bounds accesses and races in a script's kernels.

    SCRIPT runs with ARGS on the Oclgrind simulator, which is slow: use small arrays. The exit
    status is the script's own if it fails, and otherwise 1 if a kernel has a fault.
    """
    simulator = shutil.which("oclgrind")
    if simulator is None:
        raise click.ClickException(_INSTALL)
    if not hasattr(os, "mkfifo"):
        raise click.ClickException("gpuarr check needs Linux or macOS. On Windows, use WSL.")
    status, log = _simulate(simulator, [sys.executable, os.path.abspath(script), *arguments])
    found = list(faults(log))
    if found:
        click.echo(report(found), err=True)
    if status:
        how = f"failed with status {status}" if status > 0 else f"was killed by signal {-status}"
        click.echo(f"{script} {how}, so the check is incomplete.", err=True)
        sys.exit(status if status > 0 else 128 - status)
    if found:
        sys.exit(1)
    click.echo("No out-of-bounds access or race was found.", err=True)


def _simulate(simulator: str, command: Sequence[str]) -> tuple[int, str]:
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


def report(found: Sequence[tuple[Fault, str]]) -> str:
    counts = Counter(fault for fault, _ in found)
    first_items = dict(reversed(found))
    lines = []
    for fault, count in list(counts.items())[:_MAX_SHOWN]:
        lines.append(f"Kernel {fault.kernel}: {fault.what}" if fault.kernel else fault.what)
        lines += [f"  {file}:{n}  {_source_line(file, n)}".rstrip() for file, n in fault.places]
        if items := first_items[fault]:
            times = f", and {count - 1:,} more times" if count > 1 else ""
            lines.append(f"  at global id {items}{times}")
    hidden = f"; the first {_MAX_SHOWN} are shown" if len(counts) > _MAX_SHOWN else ""
    lines.append(f"{len(counts)} fault{'s' * (len(counts) > 1)} found{hidden}.")
    if len(found) >= _MAX_MESSAGES - 1:
        lines.append(f"Oclgrind stops reporting at {_MAX_MESSAGES:,} messages, so more may follow.")
    return "\n".join(lines)


def _source_line(file: str, number: int) -> str:
    if not os.path.isfile(file):
        return ""
    return "".join(user_source.read(Path(file)).splitlines()[number - 1 : number]).strip()
