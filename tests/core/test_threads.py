"""Threads that share no array get NumPy's answers, although their arrays share recipes."""

import queue
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gpuarr as ga


def add_in_place(copy):
    total = ga.zeros(8, int)
    total += copy
    return total


def assign(copy):
    target = ga.empty(9, int)[1:]
    target[...] = copy
    return target


@pytest.mark.parametrize("use", [lambda v: v + 0, lambda v: v.astype(float), add_in_place, assign])
def test_a_copy_handed_to_another_thread_does_not_see_later_writes(use):
    copies, x, steps = queue.Queue(), ga.zeros(64, int), 1500
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(1) as worker:
            results = worker.submit(lambda: [use(copies.get(timeout=60)) for _ in range(steps)])
            for _ in range(steps):
                copies.put(x[:8].copy())
                x[:8] += 1
    finally:
        sys.setswitchinterval(interval)
    assert [np.asarray(each)[0] for each in results.result()] == list(range(steps))
