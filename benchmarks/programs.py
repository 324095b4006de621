"""The programs of docs/examples: against CuPy or NumPy, and with empty caches against warm ones."""

from __future__ import annotations

import argparse
import runpy
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from harness import check, chosen_rows, header, on_nvidia, row, seconds_in_child, to_host, waiter

import gpuarr as ga

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
PROGRAMS = {
    "lattice_boltzmann": (1024, 50, 5, 1e-11),
    "spectral_flow": (1024, 20, 3, 1e-11),
    "multigrid": (1024, 10, 5, 1e-11),
    "neural_network": (4096, 50, 20, 1e-2),  # In float32, and training magnifies the last bits.
}
"""The size for about a million elements, the steps on a GPU and on a CPU, and the tolerance."""
WARM_SECONDS = 2.0


def program(name: str) -> Any:
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["run"]


def warm_run(xp: Any, name: str, steps: int) -> tuple[float, Any]:
    """The time of the fastest of a few whole runs, and the result."""
    run, wait, times = program(name), waiter(xp), []
    while len(times) < (2 if xp is np else 4):
        start = time.perf_counter()
        result = run(xp, PROGRAMS[name][0], steps)
        wait()
        times.append(time.perf_counter() - start)
    return min(times), result


def usual_steps(name: str) -> int:
    return PROGRAMS[name][1 if on_nvidia() else 2]


def speed(name: str) -> None:
    from peers import PEER, peer  # Here, so that the children do not wait for CuPy to load.

    size, *_, tolerance = PROGRAMS[name]
    steps = usual_steps(name)
    (ours, result), (theirs, expected) = (warm_run(xp, name, steps) for xp in (ga, peer))
    check(result, expected, tolerance)
    row(f"{name}, size {size}, {steps} steps", ours, PEER, theirs, 4 if on_nvidia() else 2)


def cold(name: str) -> None:
    steps = usual_steps(name)
    steps = max(1, round(steps * WARM_SECONDS / warm_run(ga, name, steps)[0]))
    with tempfile.TemporaryDirectory() as caches:
        files = [Path(caches, each) for each in ("cold.npy", "warm.npy")]
        empty, warm = (seconds_in_child(caches, __file__, "--child", name, steps, f) for f in files)
        check(*map(np.load, files))
    title = f"{name} with empty caches, {steps} steps"
    row(title, empty, "warm caches", warm, 1 / 2 if on_nvidia() else 1 / 3)


def first_run(name: str, steps: str, file: str) -> float:
    """From the call until its result is on the host, in a process that has run nothing else."""
    run = program(name)
    ga.synchronize()  # Opens the device.
    start = time.perf_counter()
    result = to_host(run(ga, PROGRAMS[name][0], int(steps)))
    elapsed = time.perf_counter() - start
    ga.synchronize()  # Lets the builds under way reach the cache.
    np.save(file, result)
    return elapsed


def main() -> None:
    rows = {f"{kind.__name__} {name}": (kind, name) for kind in (speed, cold) for name in PROGRAMS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    options = chosen_rows(parser, rows)
    if options.child:
        print(first_run(*options.child))
        return
    header("Whole programs")
    for measure, name in map(rows.get, options.rows):
        measure(name)


if __name__ == "__main__":
    main()
