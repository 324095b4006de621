"""A script for `gpuarr check`: runs the checks of `gpuarr selftest` at their small sizes.

Its argument is JSON: the kernel family, the checks' names (none for all), and a fault to plant.
It prints JSON: the checks that failed, and each file and name of a kernel that was launched.
"""

import dataclasses
import json
import os
import sys

import numpy as np
from planted import plant

import gpuarr as ga
from gpuarr._diagnostics.selftest.catalogue import checks_in
from gpuarr._diagnostics.selftest.outcome import run_check
from gpuarr._runtime import sources
from gpuarr._runtime.context import Context
from gpuarr._runtime.device import Device
from gpuarr._runtime.programs import Kernel


def watch_launches():
    """A set that gains (file, kernel's name) for each file of each kernel that is launched."""
    launched, files, files_of = set(), set(), {}
    read, build, launch = sources._read, Context.kernel, Kernel.launch

    def reading(name):
        files.add(name)
        return read(name)

    def building(*arguments, **options):
        files.clear()
        kernel = build(*arguments, **options)
        files_of[id(kernel._handle)] = files.copy()
        return kernel

    def launching(kernel, *arguments, **options):
        launched.update((file, kernel.name) for file in files_of.get(id(kernel._handle), ()))
        return launch(kernel, *arguments, **options)

    sources._read, Context.kernel, Kernel.launch = reading, building, launching
    return launched


def spoil_unset_memory(context):
    """Oclgrind starts with zeros, which would hide a read of what nothing has written.

    Its own `--uninitialized` stops at LLVM's `freeze`, and blames correct vector stores.
    """
    os.environ["OCLGRIND_BUILD_OPTIONS"] += " -ftrivial-auto-var-init=pattern"
    allocate = context.allocate

    def allocating(size):
        buffer = allocate(size)
        context.upload(buffer, np.full(size, 0xFF, np.uint8))  # NaN, or -1.
        return buffer

    context.allocate = allocating


def main(cpu_kernels, names, fault):
    if fault:
        plant(*fault)
    launched = watch_launches()
    found = ga.current_device()._found
    # With several compute units, products are cut into tasks and pieces.
    capabilities = dataclasses.replace(found.capabilities, cpu_kernels=cpu_kernels, compute_units=4)
    with Device(dataclasses.replace(found, capabilities=capabilities)) as device:
        spoil_unset_memory(device._context)
        checks = [each for each in checks_in(()) if not names or each.name in names]
        outcomes = {each.name: run_check(each, is_brief=True) for each in checks}
    failed = {name: each for name, each in outcomes.items() if not each.passes}
    print(json.dumps({"failed": failed, "launched": sorted(launched)}))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
