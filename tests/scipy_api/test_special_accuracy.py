"""The special functions against mpmath, and the scripts that derive what they rest on."""

import re
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest

from gpuarr._diagnostics.special_accuracy import (
    CASES,
    DTYPES,
    Samples,
    errors_of,
    stored_samples,
    worst_special_errors,
)
from tools.special import exact, references, series

PAGE = Path(__file__).parents[2] / "docs" / "accuracy.md"


def assert_within_bounds(samples):
    errors = worst_special_errors(samples)
    assert {case.label: error for case, error in errors.items() if error > case.bound} == {}


def test_stored_samples_in_float32():
    assert_within_bounds(stored_samples(DTYPES[0]))


@pytest.mark.slow
@pytest.mark.parametrize("dtype", DTYPES)
def test_fresh_samples(dtype):
    assert_within_bounds({c: references.draw_samples(c, dtype, 100, seed=1) for c in CASES})


@pytest.mark.slow
def test_a_gpu_without_fused_multiply_add(masked):
    with masked(cpu_kernels=False, has_fma=False, has_float64=False):
        assert_within_bounds(stored_samples(DTYPES[0]))


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_stored_results_are_mpmaths(dtype):
    for case, samples in stored_samples(dtype).items():
        operands, *stored = (each[..., ::40] for each in samples)
        assert np.array_equal(stored, references.true_values(case.name, operands)), case.label


@pytest.mark.parametrize("x", [700, 990, 1000, 1001, 1400])
def test_the_integral_agrees_with_mpmaths_incomplete_gamma(x):
    with mp.workdps(40):
        for name, limits in (("gammainc", (0, x)), ("gammaincc", (x, mp.inf))):
            ratio = exact.FUNCTIONS[name](mp.mpf(1000), mp.mpf(x)) / mp.gammainc(
                1000, *limits, True
            )
            assert abs(ratio - 1) < 1e-20


def test_an_error_is_counted_from_the_true_value():
    one, step = np.float32(1), np.finfo(np.float32).eps
    samples = Samples(np.ones((1, 4), np.float32), np.full(4, one), np.int8([25] * 4))
    errors = errors_of(np.float32([1, 1 + 2 * step, np.nan, np.inf]), CASES[0], samples)
    assert errors[:3].tolist() == [0.25, 1.75, np.inf]
    assert errors[3] > 1e30


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.slow] * (n != "elementary.cl")) for n in series.FILES],
)
def test_the_coefficients_are_what_the_script_derives(name):
    assert (series.FOLDER / name).read_text(encoding="utf-8") == series.text_of(name)


def test_the_page_states_the_bounds():
    section = PAGE.read_text(encoding="utf-8").partition("## Special functions")[2]
    rows = re.findall(r"^\| `(\w+)`(, [^|]*?)? \| (\d+) \|", section, re.MULTILINE)
    assert [(name + part, int(bound)) for name, part, bound in rows] == [c[:2] for c in CASES]
