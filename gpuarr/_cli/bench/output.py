"""Where a report goes. Whatever can be known to fail does so before the run."""

from __future__ import annotations

import io
import os
from dataclasses import dataclass
from pathlib import Path

import click
from rich.console import Console

from .. import options
from .report import Report, as_csv, as_json
from .table import print_report

FORMATS = ("table", "json", "csv")


@dataclass(frozen=True)
class Destination:
    format: str
    file: Path | None
    plot: Path | None

    def deliver(self, report: Report) -> None:
        if self.file is None:
            _show(report, self.format)
        else:
            _show(report, "table")
            try:
                self.file.write_text(_text(report, self.format), encoding="utf-8")
            except OSError as error:
                if self.format != "table":
                    _show(report, self.format)
                raise click.ClickException(_cannot_write(self.file, error)) from None
            click.echo(f"Wrote {self.file}", err=True)
        if self.plot is not None:
            from .plot import save_plot

            try:
                save_plot(report, self.plot)
            except OSError as error:
                raise click.ClickException(_cannot_write(self.plot, error)) from None
            click.echo(f"Wrote {self.plot}", err=True)


def destination(format: str | None, output: str | None, plot: str | None) -> Destination:
    file = None if output is None or output.strip() == "-" else _writable(output)
    picture = None if plot is None else _writable(plot)
    if picture is not None:
        _check_plot(picture)
        if file is not None and file.resolve() == picture.resolve():
            raise click.UsageError("--output and --plot name the same file.")
    if format is None:
        format = _suffix(file) if file is not None and _suffix(file) in FORMATS else "table"
    return Destination(format, file, picture)


def _suffix(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _writable(name: str) -> Path:
    """Tries the file, and leaves it as it was."""
    path = Path(os.path.expanduser(name.strip()))
    try:
        existed = os.path.lexists(path)
        if not path.is_fifo():  # Closing a pipe would end its reader.
            path.open("a").close()
        if not existed:
            path.unlink()
    except OSError as error:
        raise click.UsageError(_cannot_write(path, error)) from None
    return path


def _cannot_write(path: Path, error: OSError) -> str:
    return f"Cannot write {path}: {error.strerror or error}."


def _check_plot(path: Path) -> None:
    try:
        from .plot import SUFFIXES
    except ImportError as error:
        raise click.UsageError(
            f"--plot needs matplotlib ({error}). Run `pip install matplotlib`."
        ) from None
    if _suffix(path) not in SUFFIXES:
        raise click.UsageError(f"--plot needs a file name that ends in .{', .'.join(SUFFIXES)}.")


def _show(report: Report, format: str) -> None:
    if format == "table":
        print_report(report, options.console())
        return
    click.echo(_text(report, format), nl=False)
    for note in report.notes:
        click.echo(note, err=True)


def _text(report: Report, format: str) -> str:
    if format != "table":
        return as_json(report) if format == "json" else as_csv(report)
    text = io.StringIO()
    print_report(report, Console(file=text, width=options.WIDTH_OF_A_FILE, color_system=None))
    return text.getvalue()
