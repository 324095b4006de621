"""Every kernel of ours on the Oclgrind simulator, which sees overruns and races.

The work is that of `gpuarr selftest`, so a new kernel needs a check in `gpuarr/_diagnostics`.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from processes import run_python

from gpuarr._runtime import sources

pytestmark = pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is not installed")

SCRIPT = Path(__file__).parent.parent / "simulated.py"
CLEAN = "No out-of-bounds access or race was found."
NOT_LAUNCHED_BY_A_CHECK = (
    "matmul/nvidia/",  # Inline PTX.
    "trial.cl",  # Runs when PoCL is found.
    "user/trial.cl",  # Is only compiled.
    "user/describe_type.cl",  # Runs for "custom: programs", but as part of the user's program.
    "user/sample.cl",  # Is that program.
)


def simulate(cpu_kernels, names=(), fault=()):
    """What the script found, and what `gpuarr check` said."""
    request = json.dumps([cpu_kernels, names, fault])
    child = run_python("-m", "gpuarr", "check", SCRIPT, request, OCLGRIND_NUM_THREADS=1)
    assert child.stdout, child.stderr
    # Oclgrind cannot vectorise the CPU kernels' loops, and counts the warnings about that.
    said = re.sub(r"\d+ warnings? generated\.\n", "", child.stderr).strip()
    return json.loads(child.stdout), said


def kernels_in_cl():
    for path in sources._ROOT.rglob("*.cl"):
        file = path.relative_to(sources._ROOT).as_posix()
        if not file.startswith(NOT_LAUNCHED_BY_A_CHECK):
            code = re.sub(r"//.*", "", path.read_text("utf-8"))
            for name in re.findall(r"\b(?:__)?kernel\b.*?\bvoid\s+(\w+)", code, re.DOTALL):
                yield file, name


@pytest.mark.slow
def test_every_kernel_runs_and_has_no_overrun_or_race():
    launched = set()
    for cpu_kernels in (False, True):
        found, said = simulate(cpu_kernels)
        assert said == CLEAN
        assert found["failed"] == {}
        launched |= set(map(tuple, found["launched"]))
    kernels = set(kernels_in_cl())
    assert {("sort/gpu/tile.cl", "sort_tile"), ("scan/cpu.cl", "scan")} < kernels
    assert kernels - launched == set(), "no check of `gpuarr selftest` launches these"


def test_a_planted_overrun_is_found():
    """By one element, which the memory pool's rounding would hide."""
    fault = "scan/gpu_short_rows.cl", "element < count;", "element <= count;"
    _, said = simulate(False, ["scan: short rows"], fault)
    assert "Kernel scan: Invalid write of size 4 in global memory" in said


def test_a_planted_race_is_found():
    fault = "elementwise/gpu_transpose.cl", "barrier(CLK_LOCAL_MEM_FENCE);", ""
    _, said = simulate(False, ["elementwise: transposed"], fault)
    assert "Kernel elementwise: Read-write data race in local memory" in said


@pytest.mark.slow
def test_a_planted_overrun_is_found_in_a_cpu_kernel():
    fault = "elementwise/cpu.cl", "row < tile.rows", "row <= tile.rows"
    _, said = simulate(True, ["elementwise: strided"], fault)
    assert "Kernel elementwise: Invalid write of size 4 in global memory" in said


@pytest.mark.slow
def test_a_planted_read_of_unset_memory_is_found():
    fault = "indexing/tally_cpu.cl", "if (spread >= 0) EMPTY_TABLE(table)", ""
    found, _ = simulate(True, ["indexing: tally"], fault)
    assert found["failed"]["indexing: tally"][0] == "WRONG"
