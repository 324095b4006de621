"""What a run found, and its two stored formats. `docs/cli.md` describes them."""

from __future__ import annotations

import csv
import io
import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ... import __version__
from ..._runtime.capabilities import Capabilities

FORMAT_VERSION = 1
PHASES = ("start_up", "build", "allocation", "upload", "run", "download")


@dataclass(kw_only=True)
class Row:
    """Times are per step. Counts are for a whole run with the data resident."""

    workload: str
    dtype: str
    size: int
    shape: str
    steps: int
    numpy_seconds: float
    resident_seconds: float
    with_transfers_seconds: float
    speedup: float
    speedup_with_transfers: float
    rate: float
    rate_unit: str
    error: float
    error_unit: str
    tolerance: float
    launches: int
    bytes_uploaded: int
    bytes_downloaded: int
    phases: dict[str, float] | None = None

    @property
    def correct(self) -> bool:
        return self.error <= self.tolerance


class Example(NamedTuple):
    workload: str
    dtype: str
    data: str
    correct: bool


class Sweep(NamedTuple):
    """The rows of one workload and dtype, smallest first."""

    workload: str
    dtype: str
    rows: Sequence[Row]

    def wins_from(self, *, with_transfers: bool) -> Row | None:
        """The first row from which the device beats NumPy in every row."""
        first = None
        for row in reversed(self.rows):
            if (row.speedup_with_transfers if with_transfers else row.speedup) <= 1:
                break
            first = row
        return first


@dataclass
class Report:
    device: Capabilities
    notes: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    complete: bool = False

    def sweeps(self) -> list[Sweep]:
        groups = itertools.groupby(self.rows, lambda row: (row.workload, row.dtype))
        return [Sweep(workload, dtype, list(rows)) for (workload, dtype), rows in groups]

    def failures(self) -> list[str]:
        rows = [f"{row.workload} {row.dtype} {row.shape}" for row in self.rows if not row.correct]
        wrong = (each for each in self.examples if not each.correct)
        return rows + [f"{each.workload} {each.dtype} on {each.data}" for each in wrong]


def as_json(report: Report) -> str:
    device = report.device
    document = {
        "format_version": FORMAT_VERSION,
        "gpuarr_version": __version__,
        "numpy_version": np.__version__,
        "device": {
            name: getattr(device, name)
            for name in ("name", "vendor", "kind", "platform", "driver_version")
        },
        "complete": report.complete,
        "results": _records(report),
        "examples": [each._asdict() for each in report.examples],
        "notes": report.notes,
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def as_csv(report: Report) -> str:
    lines = []
    for record in _records(report):
        phases = record.pop("phases") or {}
        record["correct"] = json.dumps(record["correct"])
        cold = {f"cold_{name}_seconds": phases.get(name) for name in PHASES}
        lines.append({"format_version": FORMAT_VERSION, "device": report.device.name})
        lines[-1].update(record, **cold)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(lines[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def _records(report: Report) -> list[dict[str, Any]]:
    records = []
    for sweep in report.sweeps():
        resident, moved = (sweep.wins_from(with_transfers=each) for each in (False, True))
        records += [
            asdict(row)
            | {
                "error": row.error if math.isfinite(row.error) else None,
                "correct": row.correct,
                "wins_from": resident and resident.size,
                "wins_from_with_transfers": moved and moved.size,
            }
            for row in sweep.rows
        ]
    return records
