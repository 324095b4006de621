"""Where a report goes. Whatever can be known to fail does so before the run."""

from __future__ import annotations

import io
import os
from dataclasses import dataclass
from pathlib import Path

import click
from rich.console import Console

from ..._diagnostics.bench.report import Report, as_csv, as_json
from .. import options
from .table import print_report

FORMATS = ("table", "json", "csv")


@dataclass(frozen=True)
class Destination:
    format: str
    file: Path | None
    plot: Path | None

    def deliver(self, report: Report) -> None:
        """Files go first, since the reader of standard output may have gone."""
        written, problems = [], []
        try:
            for path, write in (self.file, self._write_file), (self.plot, _write_plot):
                if path is not None:
                    try:
                        write(report, path)
                        written.append(path)
                    except OSError as error:
                        problems.append(_cannot_write(path, error))
        finally:
            _show(report, "table" if self.file in written else self.format)
        for path in written:
            click.echo(f"Wrote {path}", err=True)
        if problems:
            raise click.ClickException(" ".join(problems))

    def _write_file(self, report: Report, path: Path) -> None:
        path.write_text(_text(report, self.format), encoding="utf-8")


def _write_plot(report: Report, path: Path) -> None:
    from .plot import save_plot

    save_plot(report, path)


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
