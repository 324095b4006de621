"""`gpuarr selftest`: checks every kind of kernel on a device, and prints a report."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Sequence

import click

from ..._diagnostics.selftest.catalogue import GROUPS, checks_in
from ..._diagnostics.selftest.outcome import Outcome
from ..._diagnostics.selftest.worker import run_checks
from ..._runtime.device import Device
from ..options import Name, device_option, device_spec
from . import report


@click.command(epilog=f"The groups are {', '.join(GROUPS)}.")
@click.argument("groups", metavar="[GROUP]...", nargs=-1, type=Name(list(GROUPS)))
@device_option
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.IntRange(1, 86_400),
    default=120,
    help="A check that takes longer counts as hung. The default is 120.",
)
def selftest(groups: Sequence[str], device: Device, timeout: int) -> None:
    """Compare a device's results with NumPy's, and print a report.

    Runs every check, or those of each GROUP. The exit status is 1 unless all of them pass.
    """
    checks = checks_in(groups)
    click.echo(report.heading(device._capabilities))
    outcomes: list[Outcome] = []
    start = time.perf_counter()
    with contextlib.closing(run_checks(checks, device_spec(), timeout)) as running:
        try:
            for check in checks:
                # If the whole machine freezes, the last line names the check.
                click.echo(check.name.ljust(report.NAME_WIDTH), nl=False)
                began = time.perf_counter()
                outcome = next(running)
                click.echo(report.result(outcome, time.perf_counter() - began, outcomes))
                outcomes.append(outcome)
        except KeyboardInterrupt:
            click.echo("interrupted")
        click.echo(report.conclusion(outcomes, len(checks), time.perf_counter() - start))
    if not report.has_passed(outcomes, len(checks)):
        sys.exit(1)
