"""docs/examples/poisson.py."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from checks import available, by_precision
from processes import python_output

import gpuarr as ga

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "poisson.py"


def test_it_gives_scipys_result(capsys):
    run = runpy.run_path(str(EXAMPLE))["run"]
    ours, expected = run(ga, 8, 200), run(np, 8, 200)
    assert (type(ours), ours.dtype) == (ga.Array, available(float))
    np.testing.assert_allclose(np.asarray(ours), expected, by_precision(1e-5, 1e-3))
    assert "not converged" not in capsys.readouterr().out


def test_its_command_line():
    assert python_output(EXAMPLE, "numpy", 8, 2).startswith("The solver has not converged in 2")
    assert python_output(EXAMPLE, "gpuarr", 8).startswith("The peak is 0.")
