"""A long run keeps host and device memory flat. GPUARR_TEST_OPERATIONS=1e6 is the full length."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from checks import assert_same, resident
from processes import python_output

from gpuarr._runtime import context

OPERATIONS = float(os.environ.get("GPUARR_TEST_OPERATIONS", "5e4"))
CACHES_FULL_AFTER = 400_000


@pytest.mark.slow
def test_mixed_operations_of_changing_shapes():
    report = json.loads(python_output(Path(__file__).with_name("soak.py"), OPERATIONS))
    _, half, _, end = report["quarters"]
    before, after = report["objects"]
    assert after - before < 1000  # One object lost in each round would be twice as many.
    assert (end["remembered"], end["kernels"]) == (half["remembered"], half["kernels"])
    assert end["device"] < 1.1 * half["device"]
    is_level = OPERATIONS / 2 >= CACHES_FULL_AFTER
    assert end["resident"] - half["resident"] < (4 if is_level else 32) << 20


def test_the_loaded_kernels_are_bounded(masked, monkeypatch):
    monkeypatch.setattr(context, "_MAX_KERNELS", 1)
    data = np.arange(8, dtype=np.float32)
    with masked(global_memory=(1 << 30) + 2) as device:
        for _ in range(2):
            x = resident(data)
            assert_same(x + x, data * 2)
    assert len(device._context._kernels) == 1
