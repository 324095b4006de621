"""Masks the devices down to hardware that is not at hand, and holds gpuarr to its limits.

The real device would forgive a build or a launch that the masked one refuses, so these checks sit
between gpuarr and the driver and fail the test instead.
"""

import dataclasses
import functools
import math
import re
import subprocess
from typing import NamedTuple

import numpy as np
import pyopencl as cl
import pytest
from driver_records import GIB, KIB

from gpuarr._runtime import capabilities, context, discovery
from gpuarr._runtime.drivers import pyopencl_private
from gpuarr._runtime.programs import Kernel


class Profile(NamedTuple):
    """Fields of `Capabilities`. Where a family of devices varies, it is the poorest value."""

    max_group_size: int
    local_memory: int
    max_buffer: int
    max_argument_bytes: int
    has_float64: bool
    exact_divide_sqrt: bool


PROFILES = {
    "apple-m1": Profile(256, 32 * KIB, 1 * GIB, 4096, False, True),
    "intel-integrated": Profile(512, 64 * KIB, 1 * GIB, 2048, False, False),
    "amd-rocm": Profile(256, 64 * KIB, 8 * GIB * 85 // 100, 1024, True, True),
    "amd-rusticl": Profile(1024, 64 * KIB, 2 * GIB, 32 * KIB, False, False),
}

_EXACT_FLAG = b"-cl-fp32-correctly-rounded-divide-sqrt"
_PTX = re.compile(r"\b(__)?asm(__)?\b")
_DOUBLE = re.compile(
    r"""\b(convert_|as_)?double\d*(_rt[enpz])?\b | \bcl_khr_fp64\s*:\s*enable
    | \b(DBL_\w+ | HUGE_VAL | M_(E|PI|PI_[24]|[12]_PI|2_SQRTPI|LN2|LN10|LOG2E|LOG10E|SQRT(1_)?2))\b
    | (?<![\w.]) ( (\d+\.\d*|\.\d+)([eE][+-]?\d+)? | \d+[eE][+-]?\d+
                 | 0[xX][\da-fA-F.]+[pP][+-]?\d+ ) (?![\w.])""",
    re.VERBOSE,
)


def mask(patch, profile):
    """Devices that are found from now on have no more than `profile`, and use the GPU kernels."""

    def describe(info):
        real = capabilities.describe(info)
        least = {name: min(most, getattr(real, name)) for name, most in profile._asdict().items()}
        return dataclasses.replace(real, **least, cpu_kernels=False, cuda_capability=None)

    patch.setattr(discovery, "describe", describe)
    real_limit = Kernel.max_group_size.fget
    limit = property(lambda kernel: min(real_limit(kernel), profile.max_group_size))
    patch.setattr(Kernel, "max_group_size", limit)


def enforce(patch, profile):
    """Whatever goes past `profile` fails the running test. `patch` is a `pytest.MonkeyPatch`."""

    def check_first(owner, name, check):
        real = getattr(owner, name)

        def checked(*arguments, **options):
            check(profile, *arguments, **options)
            return real(*arguments, **options)

        patch.setattr(owner, name, checked)

    check_first(context, "build_kernel", _check_source)  # Also sees a program that is cached.
    check_first(cl._cl._Program, "_build", _check_options)
    check_first(cl.Kernel, "__call__", _check_launch)
    patch.setattr(pyopencl_private, "direct_queue", lambda *_: None)  # It would pass unseen.


def _check_source(profile, _context, name, source, *_):
    code = _preprocessed(source)
    if _PTX.search(code):
        pytest.fail(f"`{name}` has PTX.")
    if not profile.has_float64 and (found := _DOUBLE.search(code)):
        around = code[max(0, found.start() - 80) : found.end() + 40]
        pytest.fail(f"`{name}` needs float64 for `{found[0]}`, in: {around}")


def _preprocessed(source):
    command = ["cpp", "-P", "-undef", "-nostdinc", "-w"]
    return subprocess.run(command, input=source, capture_output=True, text=True).stdout


def _check_options(profile, _program, options=b"", devices=None):
    if _EXACT_FLAG in options and not profile.exact_divide_sqrt:
        pytest.fail("A build asks for correctly rounded division, which is not offered.")


def _check_launch(profile, kernel, queue, _global_size, local_size, *arguments, **_):
    local = sum(each.size for each in arguments if isinstance(each, cl.LocalMemory))
    buffers = [each for each in arguments if isinstance(each, cl.MemoryObjectHolder)]
    needs = {
        "max_group_size": math.prod(local_size or ()),
        "local_memory": _declared_local_memory(kernel, queue.device) + local,
        "max_buffer": max((each.get_info(cl.mem_info.SIZE) for each in buffers), default=0),
        "max_argument_bytes": functools.reduce(_place_argument, arguments, 0),
    }
    for name, need in needs.items():
        if need > (limit := getattr(profile, name)):
            pytest.fail(f"`{kernel.function_name}` needs a {name} of {need}, not {limit}.")


def _declared_local_memory(kernel, device):
    # After a launch, the answer would include that launch's arguments.
    if not hasattr(kernel, "_declared_local_memory"):
        query = cl.kernel_work_group_info.LOCAL_MEM_SIZE
        kernel._declared_local_memory = kernel.get_work_group_info(query, device)
        if device.platform.name == "rusticl" and device.driver_version.startswith("22.3."):
            kernel._declared_local_memory //= 2  # It counts each array twice.
        elif device.platform.name == "NVIDIA CUDA":
            kernel._declared_local_memory &= -16  # It adds a byte of its own, and aligns after it.
    return kernel._declared_local_memory


def _place_argument(end, argument):
    """Where the arguments end with one more, which is aligned to its size or to 16 bytes."""
    is_value = isinstance(argument, bytes | np.generic | np.ndarray)
    size = memoryview(argument).nbytes if is_value else 8
    return end + -end % math.gcd(size, 16) + size
