"""A GPU sums weights by bin in one pass, in an order that is the same at each run."""

import numpy as np
import pytest
from checks import assert_same, resident

import gpuarr as ga
from gpuarr._kernels import tiers


@pytest.fixture(autouse=True)
def _gpu_kernels(masked):
    with masked(cpu_kernels=False) as device:
        if device._capabilities.most_loop_turns is not None:
            pytest.skip("this device sorts the indices")
        yield


@pytest.mark.parametrize("bins", [1, 10, 1000, 2048])
@pytest.mark.parametrize("crowded", [False, True])
def test_sums_of_whole_numbers_are_exact(rng, bins, crowded):
    indices = rng.integers(bins, size=40_003)
    if crowded:
        indices[rng.random(indices.size) < 0.9] = 0
    weights = rng.integers(-9, 9, indices.size).astype(np.float32)
    on_device = resident(indices), resident(weights)
    with ga.profile() as profile:
        sums = ga.bincount(*on_device)
    assert_same(sums, np.bincount(indices, weights))
    assert "weigh" in {each.name for each in profile._of("launch")}


def test_the_bits_are_the_same_in_both_tiers(rng):
    values, weights = (resident(rng.random(20_011, np.float32)) for _ in range(2))
    results = []
    for mode in (tiers.NEVER, tiers.NOW):
        with tiers.using(mode):
            sums, _ = ga.histogram(values, 100, (0.1, 0.9), weights=weights * 1e6 - 5e5)
            results.append(np.asarray(sums))
    np.testing.assert_array_equal(*results)
