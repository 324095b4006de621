"""Where a driver would cut a long loop short, the result is right or the call is refused."""

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga
from gpuarr._runtime.capabilities import Capabilities


@pytest.fixture(autouse=True)
def _few_turns(masked, monkeypatch):
    monkeypatch.setattr(Capabilities, "most_loop_turns", 100)
    with masked(cpu_kernels=False):
        yield


@pytest.mark.slow
def test_repeats_of_one_index():
    x, indices = ga.zeros(2, np.int32), np.arange(201) % 2
    ga.subtract.at(x, indices[:200], 1)
    with pytest.raises(ValueError, match="more than 100 times"):
        ga.subtract.at(x, indices, 1)
    assert_same(x, np.int32([-100, -100]))


@pytest.mark.slow
def test_a_running_product_that_cannot_be_taken_in_parts():
    data = np.full(5003, 1e30, np.float32)
    data[0] = 0
    assert_same(ga.cumprod(data[:1501]), data[:1501].cumprod())
    with pytest.raises(ValueError, match="combined in turn"):
        ga.cumprod(data)
