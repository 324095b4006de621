"""Splits a cold run, in a new process with no compiled program, into its phases."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

import gpuarr as ga

from ..errors import MeasurementError
from .catalogue import WORKLOADS, Case
from .measure import difference, download, finish, upload
from .report import PHASES

_CHILD = f"""
import sys, time
start = time.perf_counter()
import gpuarr
gpuarr.current_device()._context
start_up = time.perf_counter() - start
import {__name__} as phases
phases.run_cold(start_up, *sys.argv[1:])
"""


def cold_phases(case: Case, spec: str | None) -> tuple[dict[str, float], float]:
    """The seconds of each phase on the device that `spec` selects, and the result's error."""
    with tempfile.TemporaryDirectory() as empty:
        changes = {
            "POCL_CACHE_DIR": empty,
            "CUDA_CACHE_DISABLE": "1",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        if spec is not None:
            changes["GPUARR_DEVICE"] = spec
        arguments = [empty, case.workload.name, case.dtype, str(case.size), str(case.steps)]
        child = subprocess.run(
            [sys.executable, "-P", "-c", _CHILD, *arguments],
            env=os.environ | changes,
            capture_output=True,
            text=True,
            errors="replace",
        )
    if child.returncode != 0:
        cause = child.stderr.strip().rpartition("\n")[2] or "the process was killed"
        raise MeasurementError(f"The cold run of {case} failed: {cause}")
    seconds, error = json.loads(child.stdout.splitlines()[-1])
    return dict(zip(PHASES, seconds, strict=True)), error


def run_cold(start_up: float, empty: str, name: str, dtype: str, size: str, steps: str) -> None:
    """The child's work."""
    # Set only now, because the cache also remembers that PoCL passed its trial.
    os.environ["GPUARR_CACHE_DIR"] = empty
    case = Case(WORKLOADS[name], dtype, int(size), int(steps))
    host = case.arguments()
    context = ga.current_device()._context

    marks = [time.perf_counter()]
    # These return to the pool, where the upload and the run find them.
    buffers = [context.allocate(case.array_bytes) for _ in range(case.workload.inputs + 1)]
    del buffers
    marks.append(time.perf_counter())
    arrays = list(finish(upload(case, host)))
    marks.append(time.perf_counter())
    with ga.profile() as counts:
        results = finish(case.run(ga, arrays))
    marks.append(time.perf_counter())
    results = download(results)
    marks.append(time.perf_counter())

    allocating, uploading, working, downloading = np.diff(marks)
    building = sum(each.seconds for each in counts._of("build"))
    seconds = start_up, building, allocating, uploading, working - building, downloading
    error = difference(results, case.run(np, host), case.tolerance(context.capabilities)[1])
    print(json.dumps([seconds, error]))
