"""A report as text for people."""

from __future__ import annotations

import numpy as np
from rich.console import Console
from rich.filesize import decimal
from rich.table import Column, Table
from rich.text import Text

from ..._diagnostics.bench.catalogue import WORKLOADS, shape_text
from ..._diagnostics.bench.report import PHASES, Report, Row, Sweep
from ..._runtime.figures import duration, figure

_KEY = (
    "resident: the data is already on the device. transfers: upload, run and download.\n"
    "A speed-up above 1x beats NumPy. The error is the difference from NumPy's result."
)


def print_report(report: Report, console: Console) -> None:
    device = report.device
    console.print(Text(f"{device.name} ({device.kind}) against NumPy {np.__version__}", "bold"))
    console.print(Text(_KEY, "dim"))
    for sweep in report.sweeps():
        title = f"\n{sweep.workload}, {sweep.dtype}"
        console.print(Text.assemble((title, "bold"), f": {WORKLOADS[sweep.workload].summary}"))
        console.print(_times(sweep))
        console.print(Text(f"  {_verdict(sweep)}\n  {_counts(sweep.rows[-1])}", "dim"))
    if any(row.phases for row in report.rows):
        title = "\nA cold run"
        console.print(Text.assemble((title, "bold"), ": a new process with no compiled program"))
        console.print(_phases(report))
    console.print()
    for note in report.notes:
        console.print(Text(note))
    if not report.failures():
        console.print("Every result is correct.")


def _table(widths: dict[str, int]) -> Table:
    """Equal widths line up the tables of all workloads."""
    columns = (
        Column(name.strip(), justify="right", min_width=width, overflow="fold")
        for name, width in widths.items()
    )
    return Table(*columns, box=None, padding=(0, 0, 0, 2), header_style="")


def _times(sweep: Sweep) -> Table:
    widths = {"size": 11, "NumPy": 7, "resident": 8, "speed-up": 8, sweep.rows[0].rate_unit: 7}
    table = _table(widths | {"transfers": 9, "speed-up ": 8, "error": 5})
    for row in sweep.rows:
        table.add_row(
            _size(row),
            duration(row.numpy_seconds),
            duration(row.resident_seconds),
            _speedup(row.speedup),
            figure(row.rate),
            duration(row.with_transfers_seconds),
            _speedup(row.speedup_with_transfers),
            _error(row),
        )
    return table


def _size(row: Row) -> str:
    return shape_text(WORKLOADS[row.workload].shape(row.size))


def _speedup(value: float) -> Text:
    return Text(f"{figure(value)}x", "green" if value > 1 else "")


def _error(row: Row) -> Text:
    text = f"{row.error:.3g} ULP" if row.error_unit == "ULP" else f"{row.error:.0e}"
    if not row.correct:
        return Text(f"{text} WRONG", "bold red")
    return Text(text if row.error else "exact")


def _verdict(sweep: Sweep) -> str:
    rows = (sweep.wins_from(with_transfers=each) for each in (False, True))
    resident, moved = (
        f"gpuarr wins from {_size(row)}" if row else f"NumPy wins at {_size(sweep.rows[-1])}"
        for row in rows
    )
    return f"Resident, {resident}. With transfers, {moved}."


def _counts(row: Row) -> str:
    run = f"{row.steps} resident steps" if row.steps > 1 else "One resident run"
    kernels = f"{row.launches} kernel{'s' * (row.launches != 1)}"
    moved = row.bytes_uploaded + row.bytes_downloaded
    return f"{run} at {_size(row)}: {kernels}, {decimal(moved)} transferred."


def _phases(report: Report) -> Table:
    names = ["", "size", *(name.replace("_", "-") for name in PHASES), "NumPy"]
    table = _table(dict.fromkeys(names, 0))
    table.columns[0].justify = "left"
    has_several = len(report.sweeps()) > len({row.workload for row in report.rows})
    for row in report.rows:
        if row.phases:
            table.add_row(
                f"{row.workload}\n{row.dtype}" if has_several else row.workload,
                _size(row),
                *map(duration, row.phases.values()),
                duration(row.numpy_seconds * row.steps),
            )
    return table
