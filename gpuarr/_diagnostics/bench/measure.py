"""Times one case in NumPy and on the current device, and compares the results."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gpuarr as ga

from ..timing import timed
from .catalogue import Case, shape_text
from .report import Row
from .workloads import Results


def measure(case: Case, repeat: int | None) -> Row:
    host = case.arguments()

    def supply(make: Callable[[], list[Any]]) -> Callable[[], list[Any]]:
        """Every run starts from the same random values."""
        if case.workload.changes_input:
            return make
        made = make()
        return lambda: made

    def with_transfers(arrays: list[Any]) -> Results:
        return download(case.run(ga, upload(case, arrays)))

    resident = timed(
        lambda arrays: finish(case.run(ga, arrays)),
        supply(lambda: list(finish([ga.asarray(each) for each in host]))),
        repeat,
    )
    resident = resident._replace(result=download(resident.result))
    moved = timed(with_transfers, lambda: host, repeat)
    on_host = supply(lambda: [each.copy(order="K") for each in host])
    if case.steps > 1:  # A long run is timed only once, so one step stands in for its warm-up.
        dataclasses.replace(case, steps=1).run(np, on_host())
    numpy = timed(lambda arrays: case.run(np, arrays), on_host, repeat)

    tolerance, error_unit = case.tolerance(ga.current_device()._capabilities)
    work, rate_unit = case.work
    return Row(
        workload=case.workload.name,
        dtype=case.dtype,
        size=case.size,
        shape=shape_text(case.shape).replace(",", ""),
        steps=case.steps,
        numpy_seconds=numpy.seconds / case.steps,
        resident_seconds=resident.seconds / case.steps,
        with_transfers_seconds=moved.seconds / case.steps,
        speedup=numpy.seconds / resident.seconds,
        speedup_with_transfers=numpy.seconds / moved.seconds,
        rate=work * case.steps / resident.seconds / 1e9,
        rate_unit=rate_unit,
        error=max(difference(each.result, numpy.result, error_unit) for each in (resident, moved)),
        error_unit=error_unit,
        tolerance=tolerance,
        launches=resident.counts.launches,
        bytes_uploaded=resident.counts.bytes_uploaded,
        bytes_downloaded=resident.counts.bytes_downloaded,
    )


def upload(case: Case, host: Sequence[NDArray[Any]]) -> list[ga.Array]:
    """Device arguments, without moving those that are only written."""
    inputs = [ga.asarray(each) for each in host[: case.workload.inputs]]
    return inputs + [ga.empty_like(inputs[0]) for _ in range(case.workload.outputs)]


def finish(values: Sequence[Any]) -> Results:
    ga.evaluate(*(each for each in values if isinstance(each, ga.Array))).wait()
    return tuple(values)


def download(results: Results) -> Results:
    return tuple(each.to_numpy() if isinstance(each, ga.Array) else each for each in results)


def difference(results: Results, expected: Results, unit: str) -> float:
    """The worst error, in ULP or relative to the largest value. A NaN is infinitely wrong."""
    pairs = zip(results, expected, strict=True)
    return max(_difference(np.asarray(ours), np.asarray(theirs), unit) for ours, theirs in pairs)


def _difference(ours: NDArray[Any], theirs: NDArray[Any], unit: str) -> float:
    if ours.shape != theirs.shape or ours.dtype != theirs.dtype:
        return np.inf
    if np.array_equal(ours, theirs):
        return 0.0
    wide = np.promote_types(ours.dtype, np.float32)
    with np.errstate(all="ignore"):
        distance = abs(np.subtract(ours, theirs, dtype=wide))
        if unit == "ULP":
            worst = (distance / np.spacing(abs(theirs))).max()
        else:
            worst = distance.max() / abs(theirs).max()
    return np.inf if np.isnan(worst) else float(worst)
