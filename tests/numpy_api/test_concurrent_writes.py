"""A function that reads an array and writes it back must not undo another thread's write."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gpuarr as ga

ROUNDS = 40
MINE = np.array([[True, False], [False, False]])
CHANGES = {
    "put": lambda x: ga.put(x, [0], 1),
    "put_along_axis": lambda x: ga.put_along_axis(x, np.array([0]), 1, None),
    "flat": lambda x: x.flat.__setitem__(0, 1),
    "nan_to_num": lambda x: ga.nan_to_num(x, copy=False),
    "where=": lambda x: ga.add(x, 1, out=x, where=MINE),
    "mask": lambda x: x.__setitem__(MINE, 1),
}


@pytest.fixture
def _frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("_frequent_switches")
@pytest.mark.parametrize("name", CHANGES)
def test_a_write_to_other_elements_stays(name):
    x = ga.zeros((2, 2), np.float32).T  # Flattening it takes a copy.
    counter = x[1:, 1:]
    with ThreadPoolExecutor(1) as pool:
        changing = pool.submit(lambda: [CHANGES[name](x) for _ in range(ROUNDS)])
        count = 0
        while not changing.done():
            ga.evaluate(ga.add(counter, 1, out=counter))
            count += 1
        changing.result()
    assert counter.item() == count
