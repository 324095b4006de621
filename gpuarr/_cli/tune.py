"""`gpuarr tune`: finds and saves the device's fastest tile shapes for matmul."""

from __future__ import annotations

import math
import time
import warnings
from collections.abc import Sequence

import click
from rich import box
from rich.table import Table

from .._core import dtypes as device_dtypes
from .._kernels.matmul import dispatch, tiles, tuning_file
from .._kernels.matmul.search import Outcome, search
from .._kernels.matmul.tiles import GpuTile, Role, Tile
from .._kernels.types import DType
from .._runtime.device import Device
from .options import console, device_option, dtype_option, progress

_KNOWN_SHAPES = 2  # The default and the saved one are timed whatever the budget.


@click.command()
@device_option
@dtype_option(
    tuning_file.DTYPES, "A dtype to tune; repeatable. The default is float32 and float64."
)
@click.option(
    "--seconds",
    type=click.IntRange(min=1),
    default=60,
    show_default=True,
    help="How long to search, in all. Checking the winners takes a little longer.",
)
@click.option("--reset", is_flag=True, help="Remove the saved shapes instead of searching.")
def tune(device: Device, dtypes: Sequence[str], seconds: int, reset: bool) -> None:
    """Find and save the device's fastest tile shapes for matmul."""
    path, saved = tuning_file.path_for(device._capabilities), _load(device)
    if reset:
        _save(device, {key: tile for key, tile in saved.items() if dtypes and key[0] not in dtypes})
        click.echo(
            f"{device.name} uses the default tiles for {', '.join(dtypes) or 'every dtype'}."
        )
        return
    if device._capabilities.needs_short_kernels:
        click.echo(f"Nothing to tune: {device.name} multiplies without tiles.")
        return

    roles = tiles.roles(device._capabilities)
    jobs = [(dtype, role) for dtype in _chosen_dtypes(device, dtypes) for role in roles]
    outcomes = _search_all(device, jobs, seconds)
    winners = {
        (dtype.name, role): outcome.tile
        for (dtype, role), outcome in outcomes.items()
        if outcome.tile is not None
    }
    console().print(device.name, _table(outcomes), markup=False)
    if not winners:
        raise click.ClickException("No tile shape gave the right result, so nothing was saved.")
    _save(device, saved | winners)
    if any(0 < outcome.tried <= _KNOWN_SHAPES for outcome in outcomes.values()):
        click.echo("The time ran out before the search got going. Raise --seconds to try more.")
    click.echo(f"Saved to {path}")


def _chosen_dtypes(device: Device, names: Sequence[str]) -> list[DType]:
    usual = ("float32", "float64") if device.has_float64 else ("float32",)
    try:
        return [
            device_dtypes.requested(name, device._context) for name in dict.fromkeys(names or usual)
        ]
    except TypeError as error:
        raise click.BadParameter(str(error), param_hint="'--dtype'") from None


def _load(device: Device) -> tuning_file.Tuning:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        saved = tuning_file.load(device._capabilities)
    for warning in caught:
        click.echo(warning.message, err=True)
    return saved


def _save(device: Device, tuning: tuning_file.Tuning) -> None:
    try:
        tuning_file.save(device._capabilities, tuning)
    except OSError as error:
        raise click.ClickException(
            f"Could not write the tuning file ({error}). Set GPUARR_CACHE_DIR to a writable folder."
        ) from None
    dispatch.forget_plans()


def _search_all(
    device: Device, jobs: Sequence[tuple[DType, Role]], seconds: int
) -> dict[tuple[DType, Role], Outcome]:
    start, outcomes = time.monotonic(), {}
    with progress() as bar:
        task = bar.add_task("seconds", total=seconds)
        for index, (dtype, role) in enumerate(jobs):

            def show(tile: Tile, dtype: DType = dtype) -> None:
                elapsed, text = time.monotonic() - start, f"seconds; {dtype}, {_shape(tile)}"
                bar.update(task, completed=elapsed, description=text, refresh=True)

            deadline = start + seconds * (index + 1) / len(jobs)
            outcomes[dtype, role] = search(device._context, dtype, role, deadline, show)
    return outcomes


def _table(outcomes: dict[tuple[DType, Role], Outcome]) -> Table:
    table = Table("dtype", "role", "best shape", box=box.SIMPLE_HEAD)
    for heading in ("size", "GFLOP/s", "untuned", "tried", "rejected"):
        table.add_column(heading, justify="right")
    for (dtype, role), outcome in outcomes.items():
        operations = (8 if dtype.kind == "c" else 2) * outcome.side**3
        rates = [
            f"{operations / seconds / 1e9:,.1f}" if math.isfinite(seconds) else "-"
            for seconds in (outcome.seconds, outcome.default_seconds)
        ]
        shape = "none" if outcome.tile is None else _shape(outcome.tile)
        counts = str(outcome.tried), str(outcome.rejected)
        table.add_row(dtype.name, role, shape, str(outcome.side), *rates, *counts)
    return table


def _shape(tile: Tile) -> str:
    pattern = (
        "tile {}x{}x{}, item {}x{}" if isinstance(tile, GpuTile) else "micro {}x{}, block {}x{}"
    )
    return pattern.format(*tile)
