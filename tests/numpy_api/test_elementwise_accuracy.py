"""Worst errors against a wider reference, and the page that states their bounds."""

import re
from pathlib import Path

import mpmath
import numpy as np
import pytest

import gpuarr as ga
from gpuarr._diagnostics.accuracy import (
    FLOAT16_BOUND,
    FUNCTIONS,
    WIDER,
    apply_together,
    beyond_bounds,
    functions_for,
    has_reference,
    ulp_errors,
    worst_errors,
)

PAGE = Path(__file__).parents[2] / "docs" / "accuracy.md"
REALS = [np.dtype(np.float32), np.dtype(np.float64)]


def assert_within_bounds(dtype):
    if not has_reference(dtype):
        pytest.skip("NumPy has no type wider than float64 here")
    device = ga.current_device()._capabilities
    worst = worst_errors(dtype, count=4000)
    assert not {name: worst[name] for name in beyond_bounds(worst, dtype, device)}


def apply_as_measured(dtype, **wanted):
    """Results for the wanted functions' operands, from the kernels that `worst_errors` builds."""
    operands = {
        each.name: [np.ones(1, dtype)] * getattr(np, each.name).nin for each in functions_for(dtype)
    }
    operands |= {name: [np.asarray(x, dtype) for x in own] for name, own in wanted.items()}
    return apply_together(operands)


@pytest.fixture
def cpu_maths(masked):
    with masked(cpu_kernels=True):
        yield


@pytest.mark.parametrize("dtype", WIDER, ids=str)
def test_errors_are_within_bounds(dtype):
    assert_within_bounds(dtype)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_errors_of_the_other_kernel_family_are_within_bounds(dtype, masked):
    with masked(cpu_kernels=not ga.current_device()._capabilities.cpu_kernels):
        assert_within_bounds(dtype)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_division_and_square_root_are_correctly_rounded(dtype, rng):
    if dtype == np.float32 and not ga.current_device()._capabilities.exact_divide_sqrt:
        pytest.skip("the device does not offer it")
    x, y = rng.uniform(1, 4, (2, 5000)).astype(dtype)
    got = apply_as_measured(dtype, divide=[x, y], reciprocal=[x], sqrt=[x])
    for name, want in {"divide": x / y, "reciprocal": 1 / x, "sqrt": np.sqrt(x)}.items():
        np.testing.assert_array_equal(got[name], want, err_msg=name)


@pytest.mark.usefixtures("cpu_maths")
@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_cpu_results_that_are_whole_numbers_are_exact(dtype):
    base, exponent = (each.ravel() for each in np.meshgrid(np.arange(-15, 16), np.arange(7)))
    decades, octaves, roots = np.arange(11), np.arange(-120, 120), np.arange(-250, 250)
    got = apply_as_measured(
        dtype,
        power=[base, exponent],
        log10=[10**decades],
        log2=[2.0**octaves],
        exp2=[octaves],
        cbrt=[roots**3],
    )
    want = {"power": base**exponent, "log10": decades, "log2": octaves, "cbrt": roots}
    for name, values in {**want, "exp2": 2.0**octaves}.items():
        np.testing.assert_array_equal(got[name], values, err_msg=name)


@pytest.mark.usefixtures("cpu_maths")
@pytest.mark.parametrize(("dtype", "limit"), [(REALS[0], 2**28), (REALS[1], 2**20)], ids=str)
def test_cpu_sine_and_cosine_near_their_zeros(dtype, limit, rng):
    quadrants = [*range(1, 500), *rng.integers(1, limit * 2 // np.pi, 1500).tolist()]
    with mpmath.workprec(200):
        x = np.array([float(k * mpmath.pi / 2) for k in quadrants], dtype)
        got = apply_as_measured(dtype, sin=[x], cos=[x])
        for name in ("sin", "cos"):
            for angle, result in zip(x.tolist(), got[name], strict=True):
                error = abs(getattr(mpmath, name)(angle) - float(result))
                assert error <= 2 * float(np.spacing(abs(result))), (name, angle)


@pytest.mark.usefixtures("cpu_maths")
@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_a_value_does_not_depend_on_its_neighbours_or_on_fusion(dtype, rng):
    x = rng.uniform(-100, 100, 3001).astype(dtype)
    among_huge = x.copy()
    among_huge[::100] = 1e30
    alone, among = (np.asarray(ga.sin(ga.asarray(each))) for each in (x, among_huge))
    np.testing.assert_array_equal(among[among_huge == x], alone[among_huge == x])
    np.testing.assert_allclose(among[::100], np.sin(among_huge[::100]), rtol=1e-6)
    np.testing.assert_array_equal(apply_as_measured(dtype, sin=[x])["sin"], alone)


def test_a_device_without_float64(masked, rng):
    x = rng.uniform(-5, 5, 1000).astype(np.float32)

    def formula(xp, x):
        turned = xp.abs(xp.exp(x * 1j) + 2)
        return xp.sin(x) * xp.log(turned) + xp.floor(x).astype(np.int16) + x.astype(np.float16)

    with masked(has_float64=False):
        got = np.asarray(formula(ga, ga.asarray(x)))
    np.testing.assert_allclose(got, formula(np, x), atol=1e-5, strict=True)


@pytest.mark.parametrize(
    ("result", "exact", "distance"),
    [
        (1, 1 + 2**-24, 0.5),
        (1, 1 - 2**-24, 1),
        (0, 3 * 2.0**-149, 3),
        (np.inf, 1e300, 0),
        (np.inf, float(np.finfo(np.float32).max), 1),
        (np.nan, np.nan, 0),
        (np.nan, 1, np.inf),
        (1, np.nan, np.inf),
        (4 + 0j, 4 + 2**-20 * 1j, 2),
    ],
)
def test_distance_in_ulp(result, exact, distance):
    dtype = np.dtype(np.complex64 if isinstance(result, complex) else np.float32)
    assert ulp_errors(np.array([result], dtype), np.array([exact], WIDER[dtype])) == distance


def test_the_page_states_the_tested_bounds():
    page = PAGE.read_text(encoding="utf-8").partition("## Special functions")[0]
    rows = re.findall(r"^\| `(\w+)` \|(.*)\|$", page, re.MULTILINE)
    stated = {name: [cell.strip() for cell in cells.split("|")] for name, cells in rows}
    assert stated == {
        each.name: [
            *(
                "" if bound is None else f"{bound:g}"
                for bound in (each.cpu, each.gpu, each.complex)
            ),
            "" if each.reach is None else f"{each.reach:g}",
        ]
        for each in FUNCTIONS
    }
    assert f"within {FLOAT16_BOUND} ULP" in page
