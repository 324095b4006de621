"""Finds out whether a PoCL installation can run a kernel.

A PoCL that cannot link aborts the process or silently skips the kernel, so the trial runs in a
child process. A success is remembered until the driver, the CPU or the toolchain changes.
"""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
import subprocess
import sys
import tempfile

from .. import cache
from ..capabilities import Capabilities
from . import pocl_folder

_CHILD = "import sys, gpuarr._runtime.trial as trial; trial.run(sys.argv[1])"
_LINKED_FILES = (
    "/usr/lib/gcc/*/*/libgcc.a",
    "/usr/lib64/gcc/*/*/libgcc.a",
    "/usr/lib/*-linux-*/libc.so",
    "/usr/lib/libc.so",
    "/usr/lib64/libc.so",
)
"""One file from each development package, wherever a distribution puts it."""
_NEWER_POCL = (
    "install a newer PoCL with `conda install -c conda-forge pocl` and set OCL_ICD_VENDORS to "
    "its etc/OpenCL/vendors/pocl.icd."
)


def problem(device: Capabilities) -> str | None:
    """Why this PoCL device cannot be used and how to fix it, or None if it works."""
    key = f"PoCL works|{device.fingerprint}|{_toolchain()}"
    python = _interpreter()
    if python is None or cache.read(key) is not None:
        return None
    with tempfile.TemporaryDirectory(dir=pocl_folder.place_for_programs()) as empty:
        # With empty caches, the child has to compile and link.
        changes = {
            "GPUARR_CACHE_DIR": empty,
            "POCL_CACHE_DIR": empty,
            "GPUARR_CACHE_LIMIT": "",  # A mistyped limit is no fault of PoCL's.
            "GPUARR_MEMORY_LIMIT": "",
            "GPUARR_PROFILE": "0",  # Its table would follow the message that `diagnose` reads.
            "GPUARR_TRACE": "0",
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        trial = subprocess.run(
            [python, "-P", "-c", _CHILD, device.fingerprint],
            env=os.environ | changes,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
    if trial.returncode != 0:
        return diagnose(trial.stderr)
    cache.write(key, b"")
    return None


def _interpreter() -> str | None:
    """Where Python is embedded, `sys.executable` may be the user's program or another version."""
    if sys.orig_argv and os.path.basename(sys.executable or "").lower().startswith("python"):
        return sys.executable
    folders = (os.path.join(prefix, "bin") for prefix in (sys.exec_prefix, sys.base_exec_prefix))
    return shutil.which(f"python3.{sys.version_info.minor}", path=os.pathsep.join(folders))


def _toolchain() -> list[tuple[str, int]]:
    """The linker and the files that it reads, each with the time of its last change."""
    paths = [shutil.which("ld") or ""]
    paths += [path for pattern in _LINKED_FILES for path in sorted(glob.glob(pattern))]
    found = []
    for path in paths:
        with contextlib.suppress(OSError):
            found.append((path, os.stat(path).st_mtime_ns))
    return found


def diagnose(output: str) -> str:
    """Turn what a failed trial printed into a cause and a fix."""
    if "unknown target CPU" in output:
        return f"This PoCL is older than the CPU and cannot compile for it: {_NEWER_POCL}"
    last_line = output.strip().rpartition("\n")[2] or "the process was killed"
    return (
        f"PoCL could not link and run a test kernel ({last_line}). It needs the system linker "
        "and the C library's development files: run `apt install gcc libc6-dev` or "
        f"`dnf install gcc`. If they are there, {_NEWER_POCL}"
    )
