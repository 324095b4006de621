"""Runs one check in this process, and says how it went."""

from __future__ import annotations

import os
import traceback
from typing import Literal, NamedTuple

import numpy as np

import gpuarr as ga

from ..._kernels import tiers
from .catalogue import Check
from .trial import Finding, Skipped, Trial

Status = Literal["ok", "skipped", "WRONG", "ERROR", "CRASH", "HANG", "NOT RUN"]

_MOST_FINDINGS = 8
_MOST_FRAMES = 4


class Outcome(NamedTuple):
    status: Status
    summary: str = ""
    details: str = ""

    @property
    def passes(self) -> bool:
        return self.status in ("ok", "skipped")


def run_check(check: Check, is_brief: bool = False) -> Outcome:
    trial = Trial(is_brief)
    try:
        with np.errstate(all="ignore"), tiers.using(tiers.NOW):
            check.function(trial)
        ga.synchronize()
    except Skipped as reason:
        return Outcome("skipped", str(reason))
    except Exception as error:
        details = [*_failures(trial.findings), str(error), *_frames(error)]
        return Outcome("ERROR", type(error).__name__, "\n".join(details))
    if failures := _failures(trial.findings):
        failed = sum(not each.passes for each in trial.findings)
        summary = f"{failed} of {len(trial.findings)} results"
        return Outcome("WRONG", summary, "\n".join(failures))
    inexact = [each for each in trial.findings if each.error]
    if not inexact:
        return Outcome("ok", "exact")
    # Many errors equal a bound of half an ULP, which says little.
    return Outcome("ok", _error(max(inexact, key=lambda each: (each.error - 0.5) / each.bound)))


def _failures(findings: list[Finding]) -> list[str]:
    return [
        "; ".join(filter(None, [_error(each), each.example]))
        for each in findings
        if not each.passes
    ][:_MOST_FINDINGS]


def _error(finding: Finding) -> str:
    what, error, bound, unit, _ = finding
    if unit == "wrong":
        return f"{what}: {error:,.0f} wrong"
    name = what.partition(" of ")[0] if finding.passes else what
    return f"{name}: {error:.3g} {unit} (bound {bound:g})"


def _frames(error: Exception) -> list[str]:
    return [
        f"at {os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}"
        for frame in reversed(traceback.extract_tb(error.__traceback__)[-_MOST_FRAMES:])
    ]
