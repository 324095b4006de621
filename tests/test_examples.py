"""The programs in docs/examples run, and check their own results."""

import importlib.util
import os
import re
import shutil
import sysconfig
from pathlib import Path

import pytest
from processes import python_output, run_python

import gpuarr as ga

EXAMPLES = Path(__file__).parent.parent / "docs" / "examples"


def test_jacobi_shows_the_transfers_of_each_stage():
    stages = python_output(EXAMPLES / "jacobi.py", 64, 6, PYTHONIOENCODING="utf-8").split("== ")[1:]
    assert [int(re.search(r"^uploads +(\d+)", each, re.M)[1]) for each in stages] == [0, 12, 2, 2]
    assert ["uploads again and again" in each for each in stages] == [False, True, False, False]


def test_fortran_with_a_cold_cache(tmp_path):
    needed = {
        "gfortran": shutil.which("gfortran"),
        "cffi": importlib.util.find_spec("cffi"),
        "Python's headers": Path(sysconfig.get_path("include"), "Python.h").exists(),
        "a device with float64": ga.current_device().has_float64,
    }
    missing = [name for name, found in needed.items() if not found]
    if missing and os.environ.get("CI", "").strip().lower() != "true":
        pytest.skip(f"needs {' and '.join(missing)}")
    child = run_python(
        EXAMPLES / "fortran" / "build.py",
        tmp_path / "with a space",
        GPUARR_CACHE_DIR=tmp_path / "cache",
        GPUARR_PROFILE=1,
    )
    assert child.returncode == 0, child.stdout + child.stderr
    assert "sqrt: 101 values" in child.stdout
    assert "multiply: 700000 values, 0 differ" in child.stdout
    # Column-major arrays need no transposing kernel.
    assert re.search(r"^launches +2 .*\nuploads +3 .*\ndownloads +2 ", child.stderr, re.M)
