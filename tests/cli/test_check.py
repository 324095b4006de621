"""`gpuarr check`."""

import shutil

import pytest
from processes import run_python

needs_oclgrind = pytest.mark.skipif(
    not shutil.which("oclgrind"), reason="Oclgrind is not installed"
)

KERNELS = """// Größe
__kernel void overrun(__global int *x) {
    x[get_global_id(0) + 1] = 1;
}
__kernel void race(__global int *x) {
    x[0] = get_global_id(0);
}
"""
FAULTY = """
import sys, pyopencl, gpuarr as ga
program = ga.Program.from_file(sys.argv[1])
with ga.device("nvidia") as device:
    program.overrun(ga.empty(101, "int32"), global_size=101)
    ga.synchronize()
    pyopencl.Context([device.queue.device])  # It truncates Oclgrind's log.
    program.race(ga.empty(1, "int32"), global_size=4, local_size=1)  # Nothing waits for it.
"""
CLEAN = """
import sys, numpy as np, gpuarr as ga
a = np.arange(33 * 35, dtype=np.float32).reshape(33, 35) % 5
x = ga.asarray(a)
assert np.array_equal(ga.elementwise("x", "x * x")(x) + 1, a * a + 1)
assert ga.empty(0).size == 0
ga.Program('''
void add(__global float *restrict to, __global const float *restrict from) { *to += *from; }
__kernel void k(__global float *to, __global const float *from) { add(to, from); }
''').k(x, x + 1, global_size=1)
print(ga.current_device().name, sys.argv[1:])
"""


@pytest.fixture
def check(tmp_path):
    def check(script, *arguments):
        (tmp_path / "my script.py").write_text(script)
        return run_python("-m", "gpuarr", "check", "my script.py", *arguments, cwd=tmp_path)

    return check


@needs_oclgrind
def test_faults_are_reported_with_kernel_and_line(check, tmp_path):
    path = tmp_path / "my kernels.cl"
    path.write_text(KERNELS, "utf-8")
    result = check(FAULTY, path)
    assert result.returncode == 1
    lines = result.stderr.splitlines()
    assert lines[:5] == [
        "Kernel overrun: Invalid write of size 4 in global memory",
        f"  {path}:3  x[get_global_id(0) + 1] = 1;",
        "  at global id (100,0,0)",
        "Kernel race: Write-write data race in global memory",
        f"  {path}:6  x[0] = get_global_id(0);",
    ]
    assert lines[6:] == ["2 faults found."]


@needs_oclgrind
def test_correct_kernels_pass(check):
    result = check(CLEAN, "--help", "a b")
    assert (result.returncode, result.stderr) == (0, "No out-of-bounds access or race was found.\n")
    assert result.stdout == "Oclgrind Simulator ['--help', 'a b']\n"


@needs_oclgrind
def test_the_scripts_failure_is_passed_on(check):
    result = check("raise SystemExit(7)")
    assert result.returncode == 7
    assert "failed with status 7" in result.stderr


def test_without_oclgrind(command, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = command("check", __file__)
    assert result.exit_code == 1
    assert "apt install oclgrind" in result.stderr
