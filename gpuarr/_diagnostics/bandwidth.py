"""Times copies on, to and from a device."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

import gpuarr as ga

from .._runtime.figures import figure
from .errors import MeasurementError
from .timing import timed

MEASURED_BYTES = 256 << 20


def copy_rates(device: ga.Device) -> Iterator[tuple[str, str]]:
    limits = device._capabilities
    size = min(MEASURED_BYTES, limits.max_buffer // 2, limits.global_memory // 8)
    values = np.random.default_rng(0).random(size // 4, np.float32)

    def rate(target: Any, source: Any, passes: int = 1) -> str:
        def move(_: None) -> None:
            ga.copyto(target, source)
            ga.synchronize()

        def forget() -> None:
            """An array keeps what the host has read, until it is written."""
            if isinstance(target, np.ndarray):
                ga.copyto(source, resident)
                ga.synchronize()

        seconds = timed(move, forget).seconds
        if not np.array_equal(np.asarray(target), values):
            raise MeasurementError(f"Wrong result: a copy on {device.name} changed the data.")
        return f"{figure(passes * values.nbytes / seconds / 1e9)} GB/s"

    with device:
        resident = ga.asarray(values)
        yield "copy", f"{rate(ga.empty_like(resident), resident, 2)} read plus written"
        pinned = ga.pinned_empty(values.shape, values.dtype)
        for name, host in ("pageable", np.empty_like(values)), ("pinned", pinned):
            host[:] = values
            on_device = ga.asarray(np.zeros_like(values))
            upload = rate(on_device, host)
            host[:] = 0
            yield name, f"upload {upload}, download {rate(host, on_device)}"
