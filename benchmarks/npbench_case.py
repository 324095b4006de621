"""One program of an NPBench checkout: its inputs, its runs in each library, and the check."""

from __future__ import annotations

import contextlib
import json
import runpy
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from harness import resident, to_host, waiter

import gpuarr as ga

_ENOUGH_SECONDS = 0.3
_MOST_RUNS = 9
_LONG_SECONDS = 2.0
"""A call this long is timed only once."""


class Case:
    def __init__(self, checkout: Path, name: str, preset: str) -> None:
        info = json.loads((checkout / "bench_info" / f"{name}.json").read_text())["benchmark"]
        self.info, self.values = info, dict(info["parameters"][preset])
        stem = checkout / "npbench" / "benchmarks" / info["relative_path"] / info["module_name"]
        self.path = Path(f"{stem}_numpy.py")
        if setup := info.get("init"):
            function = runpy.run_path(f"{stem}.py")[setup["func_name"]]
            made = function(*(self.values[each] for each in setup["input_args"]))
            names = setup["output_args"]
            self.values.update(zip(names, made if len(names) > 1 else [made], strict=True))
        self.written: list[str] = info["output_args"]
        self.expected: list[np.ndarray] = []

    def function(self, xp: Any) -> Callable[..., Any]:
        """The program, with only its import changed."""
        source = self.path.read_text(encoding="utf-8")
        source = source.replace("import numpy as np", f"import {xp.__name__} as np")
        names: dict[str, Any] = {}
        exec(compile(source, self.path, "exec"), names)
        return names[self.info["func_name"]]

    def compute_expected(self) -> None:
        runner = Runner(self, np)
        runner.call()
        if runner.returned is None:
            # For a few programs NPBench names no array that changes, and so would check nothing.
            self.written = self.written + [
                name
                for name, array in runner.arrays.items()
                if name not in self.written and not np.array_equal(array, self.values[name])
            ]
        self.expected = runner.results()

    def fault(self, results: list[np.ndarray]) -> str | None:
        """NPBench's rule: close element by element, or else close in the norm."""
        rtol, atol = self.info.get("rtol", 1e-5), self.info.get("atol", 1e-8)
        for number, (ours, theirs) in enumerate(zip(results, self.expected, strict=True)):
            if ours.shape != theirs.shape:
                return f"result {number} has shape {ours.shape}, not {theirs.shape}"
            if np.array_equal(theirs, ours) or np.allclose(theirs, ours, rtol, atol):
                continue
            error = np.linalg.norm(theirs - ours) / np.linalg.norm(theirs)
            if not error < self.info.get("norm_error", 1e-5):
                return f"result {number} is wrong by {error:.3g}"
        return None


class Runner:
    """Calls a program in one library, each time on fresh copies that are already on the device."""

    def __init__(self, case: Case, xp: Any) -> None:
        self.case, self.xp, self.function = case, xp, case.function(xp)
        self.originals = {name: xp.asarray(case.values[name]) for name in case.info["array_args"]}
        self.wait = waiter(xp)
        self.arrays: dict[str, Any] = {}
        self.returned: Any = None

    def call(self, profile: ga.Profile | None = None) -> float:
        self.arrays, self.returned = {}, None  # Frees the last call's memory first.
        self.arrays = {name: resident(self.xp, each) for name, each in self.originals.items()}
        values = self.case.values | self.arrays
        arguments = [values[name] for name in self.case.info["input_args"]]
        self.wait()
        with profile or contextlib.nullcontext():
            start = time.perf_counter()
            self.returned = self.function(*arguments)
            self.wait()
            return time.perf_counter() - start

    def seconds(self) -> float:
        """The median time of a finished call. The caller has warmed up."""
        times = [self.call()]
        while times[0] < _LONG_SECONDS and len(times) < _MOST_RUNS:
            times.append(self.call())
            if sum(times) > _ENOUGH_SECONDS:
                break
        return statistics.median_low(times)

    def results(self) -> list[np.ndarray]:
        returned = () if self.returned is None else self.returned
        results = list(returned) if isinstance(returned, tuple | list) else [returned]
        return [to_host(each) for each in results + [self.arrays[n] for n in self.case.written]]
