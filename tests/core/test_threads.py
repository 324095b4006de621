"""Threads get NumPy's answers, whether they share arrays or only the arrays' recipes."""

import queue
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gpuarr as ga


@pytest.fixture(autouse=True)
def _switch_often():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def add_in_place(copy):
    total = ga.zeros(8, int)
    total += copy
    return total


def assign(copy):
    target = ga.empty(9, int)[1:]
    target[...] = copy
    return target


@pytest.mark.parametrize("use", [lambda v: v + 0, lambda v: v.astype("f"), add_in_place, assign])
def test_a_copy_handed_to_another_thread_does_not_see_later_writes(use):
    copies, x, steps = queue.Queue(), ga.zeros(64, int), 1500
    with ThreadPoolExecutor(1) as worker:
        results = worker.submit(lambda: [use(copies.get(timeout=60)) for _ in range(steps)])
        for _ in range(steps):
            copies.put(x[:8].copy())
            x[:8] += 1
    assert [np.asarray(each)[0] for each in results.result()] == list(range(steps))


def test_eight_threads_that_share_arrays_lose_no_write():
    steps, values = 60, np.arange(64, dtype=np.int32)
    shared, counter = ga.asarray(values) + 1, ga.zeros(64, "int32")
    rows, start = ga.zeros((8, 64), "int32"), threading.Barrier(8)

    def work(thread):
        start.wait()
        for step in range(steps):
            rows[thread] += shared
            ga.add(counter, 1, out=counter)
            seen = np.asarray(counter)
            assert step < seen.min() == seen.max()
            assert np.array_equal(np.asarray(rows[thread]), (step + 1) * (values + 1))
            assert int((shared * thread).sum()) == 2080 * thread

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(work, range(8)))
    assert counter.tolist() == [8 * steps] * 64
    assert np.array_equal(np.asarray(rows), np.tile(steps * (values + 1), (8, 1)))
