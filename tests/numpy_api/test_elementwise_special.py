"""Every floating-point loop against NumPy, at zeros, infinities, NaNs, extremes and branch cuts."""

import itertools

import numpy as np
import pytest

import gpuarr as ga
from gpuarr._diagnostics.accuracy import (
    FUNCTIONS,
    WIDER,
    apply_together,
    functions_for,
    is_subnormal,
    reference,
    ulp_errors,
)

PREDICATES = [
    *("equal", "not_equal", "less", "less_equal", "greater", "greater_equal"),
    *("logical_and", "logical_or", "logical_xor", "logical_not", "isnan", "isinf", "isfinite"),
]
EXTREMES = ["maximum", "minimum", "fmax", "fmin", "clip"]
EXACT = [*PREDICATES, *EXTREMES, "negative", "positive", "conjugate", "rint"]
EXACT_FOR_REALS = [
    *("signbit", "fabs", "copysign", "nextafter", "heaviside", "floor", "ceil", "trunc"),
    *("fmod", "remainder", "floor_divide"),
]
NUMPY_ERROR = 4
"""ULP by which NumPy's own result may be off."""
LEAST = {each.name: each.least for each in FUNCTIONS}

each_dtype = pytest.mark.parametrize("dtype", WIDER, ids=str)


def special_values(dtype, extremes=True):
    info = np.finfo(dtype)
    sizes = [0, 0.5, 1, 2, np.inf]
    if extremes:
        overflow = np.log(float(info.max))
        sizes += [0.4, 1.5, 2.5, 3, 30, overflow + 0.5, info.max]
        sizes += [info.smallest_subnormal, info.smallest_normal, info.eps / 8]
    reals = np.array([*sizes, *np.negative(sizes), np.nan], info.dtype)
    if dtype.kind == "f":
        return reals
    return np.array(list(itertools.product(reals, reals))).view(dtype).ravel()


def combinations(name, dtype, extremes=True):
    arity = 3 if name == "clip" else getattr(np, name).nin
    values = special_values(dtype, extremes and (dtype.kind == "f" or arity == 1))
    if arity == 3:
        # NumPy's complex clip overlooks a NaN in the imaginary part of a bound.
        values = values[~np.isnan(values.imag)][:: len(values) // 20]
    return [grid.ravel() for grid in np.meshgrid(*[values] * arity)]


def follow_the_standard(name, z, want):
    """Change NumPy's complex results where the Array API standard has others."""
    if name == "expm1":
        np.copyto(want, np.exp(z) - 1, where=~np.isfinite(z) | (z == 0))
    elif name == "tanh":
        np.copysign(0, z.imag, out=want.imag, where=np.isinf(z.real))
    elif name == "tan":
        np.copysign(0, z.real, out=want.real, where=np.isinf(z.imag))


def mismatches(name, operands, got, bound):
    """Lines that describe where `got` is not NumPy's answer."""
    with np.errstate(all="ignore"):
        want = getattr(np, name)(*operands)
        assert got.dtype == want.dtype
        if name == "log1p":  # NumPy's complex one overflows early and loses small arguments.
            want = reference(name, operands).astype(want.dtype)
        if name == "nextafter":  # Between equal zeros, float16 kept the first before NumPy 2.5.
            want = np.where(operands[0] == operands[1], operands[1], want)
        if want.dtype.kind == "c":
            follow_the_standard(name, operands[0], want)
        wrong = got != want if want.dtype == bool else differences(name, operands, got, want, bound)
    if not ga.current_device()._capabilities.has_denormals:
        wrong &= ~is_subnormal(operands[0].dtype, want, *operands)
    return [
        f"{name}{tuple(x[i].item() for x in operands)} is {got[i]}, not {want[i]}"
        for i in np.flatnonzero(wrong)[:5]
    ]


def differences(name, operands, got, want, bound):
    """Zeros, infinities and NaNs must match part by part, and other values within `bound`."""
    wrong = ulp_errors(got, want.astype(WIDER[want.dtype]), LEAST.get(name, 0)) > bound
    # Beside a NaN no sign is specified, and NumPy's choice between equal zeros varies by CPU.
    has_sign = ~np.isnan(want) & (name not in EXTREMES)
    if name == "power" and want.dtype.kind == "c":
        # This zero is exp(-inf + NaN j), whose signs C leaves to the hardware's choice of NaN.
        has_sign &= ~((want == 0) & (np.isinf(operands[0]) | np.isinf(operands[1])))
    # An inexact result may underflow a step earlier or later.
    underflows = is_subnormal(got.dtype, want, *operands) & (bound > 0)
    for mine, theirs in ((got.real, want.real), (got.imag, want.imag)):
        wrong |= np.isinf(mine) != np.isinf(theirs)
        wrong |= ((mine == 0) != (theirs == 0)) & ~underflows
        wrong |= (np.signbit(mine) != np.signbit(theirs)) & has_sign
    return wrong


def check(operands, bounds):
    results = apply_together(operands)
    lines = [
        line
        for name, bound in bounds.items()
        for line in mismatches(name, operands[name], results[name], bound)
    ]
    assert not lines, "\n".join(lines)


def exact_bounds(dtype):
    bounds = dict.fromkeys(EXACT + EXACT_FOR_REALS if dtype.kind == "f" else EXACT, 0)
    if dtype == np.float32 and not ga.current_device()._capabilities.exact_divide_sqrt:
        bounds["floor_divide"] = 3
    return bounds


@each_dtype
def test_special_values_of_inexact_functions(dtype):
    device = ga.current_device()._capabilities
    functions = functions_for(dtype)
    operands = {
        each.name: combinations(each.name, dtype, dtype.kind == "f" or each.reach is None)
        for each in functions
    }
    check(operands, {each.name: each.bound(dtype, device) + NUMPY_ERROR for each in functions})


@each_dtype
def test_special_values_of_exact_functions(dtype):
    bounds = exact_bounds(dtype)
    check({name: combinations(name, dtype) for name in bounds}, bounds)


@each_dtype
def test_ordinary_values_of_exact_functions(dtype, rng):
    def draw():
        parts = rng.standard_normal(4000) * 10 ** rng.uniform(-3, 4, 4000)
        parts[::3] = parts[::3].round(1)  # Quotients near whole numbers, and ties.
        return parts.astype(np.finfo(dtype).dtype).view(dtype)

    bounds = exact_bounds(dtype)
    operands = {name: [draw() for _ in combinations(name, dtype)] for name in bounds}
    check(operands, bounds)
