"""Options and terminal output that the commands share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from .._runtime.device import Device, device

_Command = TypeVar("_Command", bound=Callable[..., Any])

WIDTH_OF_A_FILE = 100
_SPEC = "gpuarr.device_spec"


class Name(click.Choice[str]):
    """One of a few names. Case and outer spaces do not matter."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).strip().lower()


def _enter_device(ctx: click.Context, _: click.Parameter, spec: str | None) -> Device:
    ctx.meta[_SPEC] = spec
    return ctx.with_resource(device(spec))


def device_spec() -> str | None:
    """`--device` as it was typed, for selecting the same device in a child process."""
    spec: str | None = click.get_current_context().meta[_SPEC]
    return spec


device_option = click.option(
    "--device",
    metavar="SPEC",
    callback=_enter_device,
    help="A spec from `gpuarr devices`. The default is GPUARR_DEVICE, or else the best device.",
)
"""Passes the command a `Device` as `device`, and makes it current while the command runs."""


def dtype_option(names: Iterable[str], help: str) -> Callable[[_Command], _Command]:
    """A repeatable `--dtype`. Passes the command a tuple of names as `dtypes`."""
    return click.option("--dtype", "dtypes", type=Name(list(names)), multiple=True, help=help)


def console() -> Console:
    """Standard output. It is made anew for each use, since the stream can be redirected."""
    output = Console(highlight=False)
    if not output.is_terminal:
        output.width = max(output.width, WIDTH_OF_A_FILE)
    return output


def progress() -> Progress:
    """A bar on standard error, shown only in a terminal and only while the work runs."""
    errors = Console(stderr=True)
    return Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.description}"),
        console=errors,
        transient=True,
        auto_refresh=False,  # A refreshing thread would disturb timings.
        disable=not errors.is_terminal,
    )
