"""The work of an operation grows neither with the live arrays nor with the chain before it.

Work is counted in lines of Python; benchmarks/scaling.py shows the times.
"""

import gc
import sys

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga
from gpuarr._runtime import compiled as core

pytestmark = [
    pytest.mark.skipif(core.problem is None, reason="counts lines; run it with GPUARR_COMPILED=0"),
    pytest.mark.usefixtures("compiled"),  # A change of tier would change the count.
]

ONES = np.ones(8, np.float32)


def lines_run(work):
    count = 0

    def trace(frame, event, _):
        nonlocal count
        count += event == "line"
        return trace

    tracer = sys.gettrace()
    gc.disable()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(tracer)
        gc.enable()
    return count


def evaluated(base):
    result = base + base
    ga.evaluate(result)
    return result


BYSTANDERS = {
    "evaluated": evaluated,
    "pending": lambda base: base + base,
    "pending elements": lambda base: base[0],
    "views": lambda base: base[1:],
    "copies": lambda base: base.copy(),
}


@pytest.mark.parametrize("kind", BYSTANDERS)
def test_ten_times_as_many_live_arrays_cost_an_operation_nothing(kind):
    base, x, y = (evaluated(ga.asarray(ONES)) for _ in range(3))

    def work():
        for _ in range(10):
            ga.evaluate(x + y)
            x[:2] += y[:2]
            x.sum()
            ga.empty(1 << 20, np.uint8)

    counts = []
    for number in (20, 200, 2000):
        alive = [BYSTANDERS[kind](base) for _ in range(number)]
        work()
        counts.append(lines_run(work))
        del alive
    assert max(counts) < 1.01 * min(counts)


def add(x, y):
    return x + y


def add_in_place(x, y):
    x += y
    return x


def add_through_a_copy(x, y):
    x = x.copy()
    x[:] += y
    return x


@pytest.mark.parametrize("step", [add, add_in_place, add_through_a_copy])
def test_a_ten_times_longer_chain_is_ten_times_the_work(step):
    y = evaluated(ga.asarray(ONES))

    def chain(length):
        x = evaluated(y)
        for _ in range(length):
            x = step(x, y)
        assert_same(x, ONES * (4 + 2 * length))

    lengths = 400, 4000
    for length in lengths:  # Builds the kernels.
        chain(length)
    short, long = (lines_run(lambda length=length: chain(length)) for length in lengths)
    assert 8 < long / short < 10.5
