"""The suite runs on the device that GPUARR_DEVICE selects, or on the best one.

With no device, every test that needs one fails.
"""

import dataclasses
import functools

import numpy as np
import pytest

from gpuarr._runtime.device import Device, current_device


@functools.cache
def _masked(device, changes):
    capabilities = dataclasses.replace(device._capabilities, **dict(changes))
    if capabilities == device._capabilities:
        return device
    return Device(dataclasses.replace(device._found, capabilities=capabilities))


@pytest.fixture
def masked():
    """`masked(has_float64=False)` is the current device with those capabilities changed."""
    return lambda **changes: _masked(current_device(), tuple(sorted(changes.items())))


@pytest.fixture(params=["cpu_kernels", "gpu_kernels"])
def each_kernel_family(request, masked):
    """Runs a test on the kernels shaped for CPUs and on those shaped for GPUs."""
    with masked(cpu_kernels=request.param == "cpu_kernels") as device:
        yield device


@pytest.fixture
def rng():
    return np.random.default_rng(0)
