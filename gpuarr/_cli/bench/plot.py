"""A report as a picture. This is the only module that needs matplotlib."""

from __future__ import annotations

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from ..._diagnostics.bench.catalogue import WORKLOADS
from ..._diagnostics.bench.report import Report, Sweep
from ..._runtime.figures import figure

# The last format needs a LaTeX installation, and the raw ones are no pictures to open.
SUFFIXES = sorted(set(FigureCanvasBase.get_supported_filetypes()) - {"pgf", "raw", "rgba"})

_COLUMNS = 3
_LINES = (
    ("numpy_seconds", "NumPy", "o-", "0.4"),
    ("resident_seconds", "gpuarr, data resident", "s-", "tab:blue"),
    ("with_transfers_seconds", "gpuarr, with transfers", "^--", "tab:orange"),
)


def save_plot(report: Report, path: Path) -> None:
    sweeps = report.sweeps()
    columns = min(_COLUMNS, len(sweeps))
    rows = math.ceil(len(sweeps) / columns)
    page = Figure(figsize=(max(7.5, 4.2 * columns), 3.2 * rows + 1))
    page.set_layout_engine("constrained", hspace=0.08)
    for position, sweep in enumerate(sweeps, 1):
        _draw(page.add_subplot(rows, columns, position), sweep)
    key = "Lower is faster. Each title gives the speed-up with the data resident."
    page.suptitle(f"{report.device.name}\n{key}", parse_math=False)
    page.legend(*page.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    page.savefig(path, dpi=120)


def _draw(axes: Axes, sweep: Sweep) -> None:
    workload, last = WORKLOADS[sweep.workload], sweep.rows[-1]
    sizes = [row.size for row in sweep.rows]
    for column, label, style, colour in _LINES:
        times = [getattr(row, column) for row in sweep.rows]
        axes.loglog(sizes, times, style, color=colour, label=label)
    is_correct = all(row.correct for row in sweep.rows)
    outcome = f"{figure(last.speedup)}x at {_short(last.size)}" if is_correct else "WRONG RESULT"
    axes.set_title(f"{sweep.workload}, {sweep.dtype}: {outcome}", fontsize="medium")
    axes.set_xlabel("elements" if len(workload.shape(1)) == 1 else "rows of the matrix")
    axes.set_ylabel("time per step" if workload.has_steps else "time")
    axes.set_xticks(sizes, [_short(size) for size in sizes], fontsize="small")
    axes.set_xticks([], minor=True)
    axes.yaxis.set_major_formatter(EngFormatter("s"))
    low, high = axes.get_ylim()
    # Less than a decade may hold no major tick.
    axes.yaxis.set_minor_formatter(EngFormatter("s") if high < 10 * low else NullFormatter())
    axes.grid(alpha=0.3)


def _short(size: int) -> str:
    return str(size) if size < 10_000 else EngFormatter(sep="")(size)
