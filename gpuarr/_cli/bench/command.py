"""The options of `gpuarr bench`, and the order of its work."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import click

from ..._diagnostics.bench.catalogue import DTYPES, WORKLOADS, Case
from ..._diagnostics.bench.examples import check_examples
from ..._diagnostics.bench.measure import measure
from ..._diagnostics.bench.phases import cold_phases
from ..._diagnostics.bench.plan import STEPS, plan
from ..._diagnostics.bench.report import Report
from ..._runtime.device import Device
from .. import options
from .output import FORMATS, destination
from .sizes import parse_sizes


def _read_sizes(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> list[int]:
    try:
        return sorted({size for text in texts for size in parse_sizes(text)})
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command(epilog=f"Workloads: {', '.join(WORKLOADS)}.")
@click.argument("names", metavar="[WORKLOAD]...", nargs=-1, type=options.Name(list(WORKLOADS)))
@options.device_option
@click.option(
    "--size",
    "sizes",
    metavar="N",
    multiple=True,
    callback=_read_sizes,
    help="A vector's length or a matrix's side: 1000, 1e6, 2^20, 25M, or a list such as "
    "64,512,4096. The default is a sweep.",
)
@options.dtype_option(DTYPES, "May be repeated. The default depends on the workload.")
@click.option(
    "--repeat",
    metavar="N",
    type=click.IntRange(min=1),
    help="Timed runs behind each median. The default is as many as fit in a moment.",
)
@click.option(
    "--steps",
    metavar="N",
    type=click.IntRange(min=1),
    help=f"Steps of jacobi and smooth. The default is {STEPS}, or fewer at large sizes if no "
    "workload is named.",
)
@click.option("--phases", is_flag=True, help="Also split a cold run into its phases.")
@click.option(
    "--format",
    type=options.Name(FORMATS),
    help="The default follows the ending of --output, and otherwise is a table.",
)
@click.option("--output", metavar="FILE", help="Write the report here, and show the table.")
@click.option("--plot", metavar="FILE", help="Draw the times (.png, .svg, .pdf). Needs matplotlib.")
def bench(
    names: Sequence[str],
    device: Device,
    sizes: Sequence[int],
    dtypes: Sequence[str],
    repeat: int | None,
    steps: int | None,
    phases: bool,
    format: str | None,
    output: str | None,
    plot: str | None,
) -> None:
    """Time workloads on a device and in NumPy.

    Every timed result is compared with NumPy's. The exit status is 1 if one is wrong.
    """
    cases, notes = plan(device._capabilities, names, dtypes, sizes, steps)
    target = destination(format, output, plot)
    cold = [] if not phases else cases if sizes else _typical(cases)
    report = Report(device._capabilities, notes)
    try:
        _run(report, cases, cold, repeat)
    finally:
        # An error or an interruption still leaves the user what was measured.
        if not report.complete:
            notes.append(f"Stopped early, after {len(report.rows)} of {len(cases)} cases.")
        if report.rows:
            target.deliver(report)
    if failures := report.failures():
        raise click.ClickException(f"Wrong result: {'; '.join(failures)}")


def _typical(cases: Sequence[Case]) -> list[Case]:
    """The case of about a million elements in each sweep."""
    sweeps = itertools.groupby(cases, lambda case: (case.workload, case.dtype))
    return [min(sweep, key=lambda case: abs(case.elements - 10**6)) for _, sweep in sweeps]


def _run(report: Report, cases: Sequence[Case], cold: Sequence[Case], repeat: int | None) -> None:
    first_of_sweep = {(case.workload, case.dtype): case for case in reversed(cases)}.values()
    with options.progress() as progress:
        task = progress.add_task("", total=len(cases))
        for done, case in enumerate(cases):
            progress.update(task, completed=done, description=str(case), refresh=True)
            row = measure(case, repeat)
            report.rows.append(row)
            if case in first_of_sweep:
                report.examples += [
                    new for new in check_examples(case) if new not in report.examples
                ]
            if case in cold:
                row.phases, error = cold_phases(case, options.device_spec())
                row.error = max(row.error, error)
    report.complete = True
