"""A PoCL that cannot run a kernel gives a message, never an abort or a wrong result."""

import os
import subprocess
import sys

import driver_records as records
import pytest
from processes import python_output

import gpuarr as ga
from gpuarr._runtime.capabilities import describe
from gpuarr._runtime.drivers import pocl_check
from gpuarr._runtime.trial import run as run_trial

SQUARE_ROOTS = """
import gpuarr as ga
try:
    with ga.device("pocl"):
        print(ga.sqrt(ga.asarray([4, 9], "float32")).tolist())
except ga.NoDeviceError as error:
    print(error)
"""


def test_with_no_linker(tmp_path):
    if not any(each.vendor == "pocl" for each in ga.devices()):
        ga.current_device()  # With no device at all, the test fails.
        pytest.skip("PoCL is not installed")
    # Finding the device has left a passed trial in the cache.
    printed = python_output("-c", SQUARE_ROOTS, PATH=tmp_path, POCL_CACHE_DIR=tmp_path)
    if printed == "[2.0, 3.0]":
        # Some builds find a linker beside their compiler. The wheel has none.
        assert ga.device("pocl")._capabilities.driver_version != "3.0-rc2"
    else:
        assert "could not link" in printed
        assert "apt install gcc libc6-dev" in printed


@pytest.fixture
def trial(monkeypatch, tmp_path):
    """`trial(code)` checks a PoCL device, with `code` as the child's program."""
    monkeypatch.setenv("GPUARR_CACHE_DIR", str(tmp_path / "cache"))

    def check(code, record=records.POCL_3):
        monkeypatch.setattr(pocl_check, "_CHILD", code)
        return pocl_check.problem(describe(record))

    return check


CANNOT_LINK = "import sys; sys.exit('Final linking of kernel add_one failed.')"


def test_only_a_success_is_remembered(trial, monkeypatch):
    assert "(Final linking of kernel add_one failed.)" in trial(CANNOT_LINK)
    assert trial("pass") is None
    monkeypatch.delattr(subprocess, "run")
    assert trial(CANNOT_LINK) is None


def test_another_driver_is_tried_anew(trial):
    assert trial("pass") is None
    assert trial(CANNOT_LINK, records.POCL_7) is not None


@pytest.mark.skipif(os.name == "nt", reason="PoCL needs no `ld` on Windows")
@pytest.mark.parametrize("name", ["ld", "libgcc.a"])
@pytest.mark.parametrize("change", [os.unlink, lambda path: os.utime(path, (0, 0))])
def test_a_changed_toolchain_is_tried_anew(trial, monkeypatch, tmp_path, name, change):
    for each in ("ld", "libgcc.a"):
        (tmp_path / each).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pocl_check, "_LINKED_FILES", [f"{tmp_path}/*.a"])
    assert trial("pass") is None
    change(tmp_path / name)
    assert "libc6-dev" in trial(CANNOT_LINK)


def test_an_unknown_cpu(trial):
    message = trial("""raise RuntimeError("error: unknown target CPU 'generic'\\nDevice failed")""")
    assert "older than the CPU" in message
    assert "conda install -c conda-forge pocl" in message


def test_a_trial_that_dies_in_silence(trial):
    assert "the process was killed" in trial("import os; os._exit(134)")


def test_a_kernel_that_is_skipped_fails_the_trial(monkeypatch):
    monkeypatch.setattr("gpuarr._runtime.programs.Kernel.launch", lambda *arguments: None)
    with pytest.raises(SystemExit, match="left its output unchanged"):
        run_trial(ga.current_device()._capabilities.fingerprint)


def test_a_program_that_embeds_python_is_not_started_again(trial, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "solver"))
    monkeypatch.setattr(sys, "orig_argv", [])
    assert "Final linking" in trial(CANNOT_LINK)
    # With no interpreter there is no trial, and the device gets the benefit of the doubt.
    monkeypatch.setattr(sys, "exec_prefix", str(tmp_path))
    monkeypatch.setattr(sys, "base_exec_prefix", str(tmp_path))
    assert trial(CANNOT_LINK) is None
