"""`gpuarr accuracy`: each inexact function's worst error on a device."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import click
import numpy as np
from rich import box
from rich.table import Table

from .._diagnostics.accuracy import FUNCTIONS, WIDER, beyond_bounds, has_reference, worst_errors
from .._diagnostics.special_accuracy import (
    CASES,
    DTYPES,
    Case,
    stored_samples,
    worst_special_errors,
)
from .._kernels.types import DType
from .._runtime.device import Device
from .options import console, device_option, dtype_option, progress


@click.command()
@device_option
@dtype_option(map(str, WIDER), "May be repeated. The default is every one that can be measured.")
def accuracy(device: Device, dtypes: Sequence[str]) -> None:
    """Measure each function's worst error, in ULP.

    The exit status is 1 if an error exceeds its documented bound.
    """
    wanted = _measurable(dtypes, device)
    if device._capabilities.needs_short_kernels:
        click.echo(f"{device.name} compiles slowly: a first run takes a minute or two.", err=True)
    worst: dict[DType, dict[str, float]] = {}
    special: dict[DType, dict[Case, float]] = {}
    with progress() as bar:
        task = bar.add_task("", total=len(wanted))
        for dtype in wanted:
            bar.update(task, description=str(dtype), completed=len(worst), refresh=True)
            worst[dtype] = worst_errors(dtype)
            if dtype in DTYPES:
                special[dtype] = worst_special_errors(stored_samples(dtype))

    click.echo(f"Worst error in ULP on {device.name}, with the bound in parentheses")
    console().print(_table(worst, device))
    failures = [
        f"{name} ({dtype})"
        for dtype, errors in worst.items()
        for name in beyond_bounds(errors, dtype, device._capabilities)
    ]
    if special:
        click.echo("\ngpuarr.scipy.special, against mpmath")
        console().print(_special_table(special))
    failures += [
        f"{case.label} ({dtype})"
        for dtype, errors in special.items()
        for case, error in errors.items()
        if error > case.bound
    ]
    if failures:
        raise click.ClickException(f"Beyond the bound: {', '.join(failures)}")
    click.echo("Every error is within its bound. 0.5 ULP is correctly rounded.")


def _measurable(names: Sequence[str], device: Device) -> list[DType]:
    """A dtype that cannot be measured is an error if it was asked for, and otherwise a note."""
    dtypes = []
    for dtype in (each for each in WIDER if not names or each.name in names):
        if np.finfo(dtype).bits == 64 and not device.has_float64:
            obstacle = f"{device.name} has no float64"
        elif not has_reference(dtype):
            obstacle = "NumPy has no wider type on this platform to compare with"
        else:
            dtypes.append(dtype)
            continue
        if names:
            raise click.ClickException(f"Cannot measure {dtype}: {obstacle}. Try --dtype float32.")
        click.echo(f"Leaving out {dtype}: {obstacle}.", err=True)
    return dtypes


def _table(worst: Mapping[DType, Mapping[str, float]], device: Device) -> Table:
    table = _empty_table(worst)
    for function in FUNCTIONS:
        cells = []
        for dtype, errors in worst.items():
            bound = function.bound(dtype, device._capabilities)
            cells.append("" if bound is None else _cell(errors[function.name], bound))
        if any(cells):
            table.add_row(function.name, *cells)
    return table


def _special_table(worst: Mapping[DType, Mapping[Case, float]]) -> Table:
    table = _empty_table(worst)
    for case in CASES:
        table.add_row(case.label, *(_cell(errors[case], case.bound) for errors in worst.values()))
    return table


def _empty_table(dtypes: Iterable[DType]) -> Table:
    return Table(
        "function", *map(str, dtypes), box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0)
    )


def _cell(error: float, bound: float) -> str:
    style = "dim" if error <= bound else "bold red"
    return f"{error:.2f} [{style}]({bound:g})[/]"
