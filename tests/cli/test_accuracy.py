"""`gpuarr accuracy`."""

import re

import numpy as np
import pytest
from click.testing import CliRunner

from gpuarr._cli import accuracy as command
from gpuarr._cli import options
from gpuarr._cli.main import main
from gpuarr._diagnostics.accuracy import FUNCTIONS, functions_for
from gpuarr._diagnostics.special_accuracy import CASES


def run(*arguments):
    return CliRunner().invoke(main, ["accuracy", *arguments])


@pytest.fixture
def errors(monkeypatch):
    """Stands in for the measurement: every error is 0 unless the test enters another."""
    entered = {}
    monkeypatch.setattr(
        command,
        "worst_errors",
        lambda dtype: {each.name: entered.get(each.name, 0) for each in functions_for(dtype)},
    )
    monkeypatch.setattr(
        command,
        "worst_special_errors",
        lambda samples: {case: entered.get(case.label, 0) for case in samples},
    )
    return entered


def test_measures_every_function():
    result = run("--dtype", " Float32 ")
    assert result.exit_code == 0, result.output
    rows = dict(re.findall(r"^ *(\w.*?) +(\d+\.\d\d) \(", result.stdout, re.MULTILINE))
    assert list(rows) == [each.name for each in FUNCTIONS] + [case.label for case in CASES]
    assert rows["add"] == "0.50"
    assert 0.5 <= float(rows["sin"]) <= 4
    assert 0.5 <= float(rows["erfc"]) <= 10


def test_an_error_beyond_its_bound_fails(errors):
    errors.update(exp=np.inf, hypot=0.52, erf=99)
    result = run()
    assert result.exit_code == 1
    assert "hypot (float16), exp (float16), exp (float32)" in result.stderr
    assert "erf (float32)" in result.stderr
    table = result.stdout.splitlines()[1:]
    assert len(table) == len(FUNCTIONS) + len(CASES) + 6
    assert max(map(len, table)) <= 80


@pytest.mark.usefixtures("errors")
def test_a_device_without_float64(masked, monkeypatch):
    monkeypatch.setattr(options, "device", lambda spec: masked(has_float64=False))
    by_default, asked_for = run(), run("--dtype", "float64")
    assert by_default.exit_code == 0
    assert "complex64" in by_default.stdout
    assert "complex128" not in by_default.stdout
    assert asked_for.exit_code == 1
    assert "has no float64" in asked_for.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--dtype", "int8"], "'float32'"), (["--device", "abacus"], "No usable OpenCL device")],
)
def test_a_bad_option_gets_a_message(arguments, message):
    result = run(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr
