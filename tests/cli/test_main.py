"""The command group."""

import pytest
from processes import python_output

import gpuarr as ga
from gpuarr._cli.main import main


def test_version():
    assert python_output("-m", "gpuarr", "--version") == f"gpuarr {ga.__version__}"


def test_help_touches_no_driver():
    code = (
        "import sys; from gpuarr._cli.main import main\n"
        "for name in [[], *([name] for name in main.commands)]:\n"
        "    main([*name, '--help'], standalone_mode=False)\n"
        "print('pyopencl' in sys.modules, 'matplotlib' in sys.modules)"
    )
    printed = python_output("-c", code)
    assert printed.count("Usage:") == len(main.commands) + 1
    assert printed.endswith("False False")


def test_no_arguments_show_the_commands(command):
    assert {"bench", "devices"} <= set(command().output.split())


@pytest.mark.parametrize("argument", ["benhc", "--verbose"])
def test_a_mistake_is_one_line(command, argument):
    result = command(argument)
    assert result.exit_code == 2
    (line,) = result.stderr.splitlines()
    assert argument in line


@pytest.mark.parametrize("error", [ga.BuildError, ga.OutOfMemoryError, ga.DeviceLostError])
def test_our_errors_have_no_traceback(command, monkeypatch, error):
    def fail():
        raise error("The cause.")

    monkeypatch.setattr(ga, "devices", fail)
    result = command("devices")
    assert (result.exit_code, result.stderr) == (1, "Error: The cause.\n")


def test_a_bad_setting_has_no_traceback(command, monkeypatch):
    monkeypatch.setenv("GPUARR_MATMUL", "fast")
    result = command("bench", "matmul", "--size", 16)
    assert result.exit_code == 1
    assert result.stderr.splitlines()[-1].startswith("Error: GPUARR_MATMUL='fast' is not")
