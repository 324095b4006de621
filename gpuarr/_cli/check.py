"""`gpuarr check`: runs a script on the Oclgrind simulator, and reports its kernels' faults."""

from __future__ import annotations

import os
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from .._diagnostics.simulator import MAX_MESSAGES, Fault, faults, simulate
from .._offload import source_text

_INSTALL = (
    "gpuarr check needs Oclgrind, and there is no `oclgrind` on the PATH. Install it with "
    "`apt install oclgrind` (Debian, Ubuntu), `brew install oclgrind` or "
    "`conda install -c conda-forge oclgrind`."
)
_MAX_SHOWN = 10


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
    status, log = simulate(simulator, [sys.executable, os.path.abspath(script), *arguments])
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
    if len(found) >= MAX_MESSAGES - 1:
        lines.append(f"Oclgrind stops reporting at {MAX_MESSAGES:,} messages, so more may follow.")
    return "\n".join(lines)


def _source_line(file: str, number: int) -> str:
    if not os.path.isfile(file):
        return ""
    return "".join(source_text.read(Path(file)).splitlines()[number - 1 : number]).strip()
