"""Transfers of ordinary memory, and the time from import to the first result."""

from __future__ import annotations

import statistics
import subprocess
import sys

import numpy as np
from harness import check, cupy_seconds, header, on_nvidia, row, seconds

import gpuarr as ga

# Each prints its time from before the import to the checked result, and gpuarr's its time loading.
FIRST_RESULT = """
import time
start = time.perf_counter()
import numpy as np, {library} as xp
with {profile} as p:
    x = xp.asarray(np.arange(101, dtype=np.float32))
    assert (xp.sqrt(x) * x).{read}()[100] == 1000
print(time.perf_counter() - start)
"""
OURS = FIRST_RESULT.format(library="gpuarr", profile="xp.profile()", read="to_numpy")
OURS += "print(p.builds, sum(each.seconds for each in p._of('load')))"
CUPYS = FIRST_RESULT.format(library="cupy", profile="xp.cuda.Device()", read="get")


def later_processes(script: str) -> list[float]:
    """The medians of what the script prints, after one run that fills the caches."""
    runs = [subprocess.check_output([sys.executable, "-c", script]).split() for _ in range(4)]
    return [statistics.median(map(float, column)) for column in zip(*runs[1:], strict=True)]


def main() -> None:
    header("Transfers and start-up")
    data = np.random.default_rng(0).random(2**26, np.float32)
    x = ga.asarray(data)
    check(x.to_numpy(), data)
    upload, download = seconds(lambda: ga.asarray(data)), seconds(x.to_numpy)
    total, builds, loading = later_processes(OURS)
    if on_nvidia():
        import cupy

        y = cupy.asarray(data)
        row("upload, 256 MB", upload, "CuPy", cupy_seconds(lambda: cupy.asarray(data)), 1.5)
        row("download, 256 MB", download, "CuPy", cupy_seconds(y.get), 1.5)
        row("second process, import to result", total, "CuPy", later_processes(CUPYS)[0], 1.0)
    else:
        copying = seconds(data.copy)
        row("upload, 256 MB", upload, "NumPy's copy", copying)
        row("download, 256 MB", download, "NumPy's copy", copying)
    print(
        f"\nA second process takes {total:.2f} s from import to result. "
        f"It compiles {builds:.0f} programs and spends {loading * 1e3:.1f} ms loading them."
    )


if __name__ == "__main__":
    main()
