"""Wall-clock timing of finished work."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from .._runtime.profile import Profile, profile

_Arguments = TypeVar("_Arguments")
_Result = TypeVar("_Result")

_ENOUGH_SECONDS = 0.1
_FEWEST_RUNS = 3
_LONG_SECONDS = 1.0
"""A run this long is not repeated, since that would cost more than it tells."""


class Timing(NamedTuple, Generic[_Result]):
    seconds: float
    result: _Result
    """That of the last timed run."""
    counts: Profile
    """Those of one run."""


def timed(
    work: Callable[[_Arguments], _Result],
    prepare: Callable[[], _Arguments],
    repeat: int | None = None,
) -> Timing[_Result]:
    """The median time of `work(prepare())` after a warm-up. `prepare` is not timed."""
    latest: list[_Result] = []

    def run(arguments: _Arguments) -> float:
        start = time.perf_counter()
        latest.append(work(arguments))
        return time.perf_counter() - start

    first_arguments = [prepare()]
    with profile() as counts:
        first = run(first_arguments.pop())
    is_long = repeat is None and first > _LONG_SECONDS and not counts.builds
    times = [first] if is_long else []
    start = time.perf_counter()
    while len(times) < repeat if repeat else not _is_enough(times, time.perf_counter() - start):
        latest.clear()  # Lets the next run reuse the memory.
        times.append(run(prepare()))
    return Timing(statistics.median_low(times), latest[0], counts)


def _is_enough(times: list[float], elapsed: float) -> bool:
    if len(times) < _FEWEST_RUNS:
        return sum(times) > _LONG_SECONDS / 2
    return elapsed > _ENOUGH_SECONDS
