"""Decides which cases run, so that an impossible request fails before any has."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rich.filesize import decimal

from ..._runtime.capabilities import Capabilities
from ..errors import RequestError
from .catalogue import WORKLOADS, Case, Workload

STEPS = 100
_FEWEST_STEPS = 3
_QUICK_ELEMENTS = 25_000_000
"""In a run of every workload, a stencil gets steps until it has updated this many elements."""
_LARGEST_FLOAT16_PRODUCT = 512
"""NumPy multiplies float16 matrices without BLAS, which takes minutes at the larger sizes."""


def plan(
    device: Capabilities,
    names: Sequence[str],
    dtypes: Sequence[str],
    sizes: Sequence[int],
    steps: int | None,
) -> tuple[list[Case], list[str]]:
    """The cases to run, and a note for each that is left out.

    A case that cannot run is an error if the user spelled it out.
    """
    if "float64" in dtypes and not device.has_float64:
        raise RequestError(f"{device.name} has no float64. Use --dtype float32.")
    cases, notes = [], []
    for workload in _chosen(names):
        for dtype in dict.fromkeys(dtypes or [workload.dtype if device.has_float64 else "float32"]):
            for size in sizes or _sweep(workload, dtype, device):
                case = Case(workload, dtype, size, _steps(workload, size, steps, quick=not names))
                if obstacle := _obstacle(case, device):
                    if names and (sizes or _overflows(case)):
                        raise RequestError(f"Cannot run {obstacle}")
                    notes.append(f"Left out {obstacle}")
                else:
                    cases.append(case)
    if not cases:
        raise RequestError(f"Nothing is left to run. {notes[0]}")
    return cases, list(dict.fromkeys(notes))


def _chosen(names: Sequence[str]) -> list[Workload]:
    """A name brings its variants: `sqrt` also runs `sqrt-in-place`."""
    wanted = [
        each
        for name in names or WORKLOADS
        for each in WORKLOADS
        if name in (each, each.partition("-")[0])
    ]
    return [WORKLOADS[name] for name in dict.fromkeys(wanted)]


def _sweep(workload: Workload, dtype: str, device: Capabilities) -> Sequence[int]:
    if workload.passes is None and dtype == "float16":
        return [size for size in workload.sizes if size <= _LARGEST_FLOAT16_PRODUCT]
    return workload.sizes + (workload.gpu_sizes if device.kind == "discrete GPU" else ())


def _steps(workload: Workload, size: int, asked: int | None, *, quick: bool) -> int:
    if not workload.has_steps:
        return 1
    if asked or not quick:
        return asked or STEPS
    return min(STEPS, max(_FEWEST_STEPS, _QUICK_ELEMENTS // math.prod(workload.shape(size))))


def _overflows(case: Case) -> bool:
    return case.workload.sums_everything and case.dtype == "float16"


def _obstacle(case: Case, device: Capabilities) -> str | None:
    workload = case.workload
    if _overflows(case):
        return f"{workload.name} float16: its sum would overflow."
    if workload.has_steps and case.size < 3:
        return f"{case}: a stencil needs a side of 3 or more."
    arrays = workload.inputs + 2  # The result, and one that is being replaced.
    largest = min(device.max_buffer, device.global_memory // arrays)
    if case.array_bytes > largest:
        hint = " (the size is a matrix's side)" if len(case.shape) == 2 else ""
        return (
            f"{case}{hint}: an array takes {decimal(case.array_bytes)}, "
            f"and the device has room for {decimal(largest)} each."
        )
    return None
