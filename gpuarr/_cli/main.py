"""The command group, and how errors reach the user."""

from __future__ import annotations

import contextlib
import io
import sys
from collections.abc import Iterator
from typing import Any

import click

from .. import __version__
from .._diagnostics.errors import MeasurementError, RequestError
from .._runtime.errors import BuildError, DeviceLostError, NoDeviceError, SettingError
from .accuracy import accuracy
from .bench.command import bench
from .check import check
from .devices import devices
from .selftest.command import selftest
from .tune import tune


@contextlib.contextmanager
def _plain_errors() -> Iterator[None]:
    """Show an error's message alone, without a traceback or a usage text."""
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        # Without a context, click has no usage text to print.
        raise click.UsageError(error.format_message()) from None
    except RequestError as error:
        raise click.UsageError(str(error)) from None
    except MeasurementError as error:
        raise click.ClickException(str(error)) from None
    except (NoDeviceError, BuildError, DeviceLostError, SettingError, MemoryError) as error:
        raise click.ClickException(str(error) or "Out of memory.") from None


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _plain_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_errors():
            return super().invoke(ctx)


@click.group(
    "gpuarr",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="gpuarr %(version)s")
def main() -> None:
    """NumPy arrays on any OpenCL device."""
    # A device's name or a path may have characters that the output's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


main.add_command(accuracy)
main.add_command(bench)
main.add_command(check)
main.add_command(devices)
main.add_command(selftest)
main.add_command(tune)
