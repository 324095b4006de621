"""Seeded random programs of views, copies, writes and reductions, against NumPy.

Each program meets new kernels, so the default run is short. GPUARR_TEST_PROGRAMS=10000 runs that
many, across all dtypes, and 200:250 runs those seeds.
"""

import os

import numpy as np
import pytest
from checks import assert_same
from random_programs import PROGRAMS_PER_THEME, Program

import gpuarr as ga
from gpuarr._core import evaluation

if count := os.environ.get("GPUARR_TEST_PROGRAMS"):
    SEEDS = range(*map(int, count.split(":")))
else:
    SEEDS = [theme * PROGRAMS_PER_THEME for theme in range(5)]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(seed, monkeypatch):
    monkeypatch.setattr(evaluation, "is_eager", seed % 25 == 24)
    has_float64 = ga.current_device().has_float64
    results = [Program(xp, seed, has_float64).run() for xp in (ga, np)]
    for (ours, _), (expected, allowed) in zip(*results, strict=True):
        if allowed is None:
            assert_same(ga.asarray(ours), expected)
        else:
            assert (ours.dtype, ours.shape) == (expected.dtype, expected.shape)
            with np.errstate(invalid="ignore"):
                error = np.abs(np.asarray(ours).astype(complex) - expected)
            assert np.all((error <= allowed) | np.isinf(allowed))
