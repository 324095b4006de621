"""The functions in `cl/math`: their accuracy, their special values, and random numbers."""

from __future__ import annotations

import hashlib

import numpy as np

import gpuarr as ga

from ...._kernels.types import DType
from ... import accuracy as measure
from ...special_accuracy import stored_samples, worst_special_errors
from ..trial import Finding, Trial

_NUMPY_ERROR = 4
"""ULP by which NumPy's own result may be off."""
_SPECIAL = np.array([0, -0.0, 0.5, -0.5, 1, -1, 2, -2, 3, -3, np.inf, -np.inf, np.nan])
_COMPLEX_FUNCTIONS = ("multiply", "divide", "absolute", "exp", "sqrt", "log")
"""The rest are made of the same real functions, and together take Mesa minutes to compile."""
_WITH_BRANCH_CUTS = ("sqrt", "log")


def float32(trial: Trial) -> None:
    _measure(trial, np.dtype(np.float32))
    if trial.device.exact_divide_sqrt:
        operands = abs(trial.normal(1027)), trial.normal(1027)
        trial.exactly("sqrt(x) / y", lambda x, y: np.sqrt(x) / y, *operands)


def float64(trial: Trial) -> None:
    trial.need_float64()
    _measure(trial, np.dtype(np.float64))


def complex64(trial: Trial) -> None:
    _measure(trial, np.dtype(np.complex64))


def complex128(trial: Trial) -> None:
    trial.need_float64()
    operands = trial.normal(259, np.complex128), trial.normal(259, np.complex128)
    trial.closely("exp(x) / sqrt(y)", lambda x, y: np.exp(x) / np.sqrt(y), *operands, bound=24)


def _measure(trial: Trial, dtype: DType) -> None:
    functions = [f for f in measure.FUNCTIONS if dtype.kind == "f" or f.name in _COMPLEX_FUNCTIONS]
    if measure.has_reference(dtype):
        _accuracy(trial, dtype, functions)
    _special_values(trial, dtype, functions)


def _accuracy(trial: Trial, dtype: DType, functions: list[measure.Function]) -> None:
    errors = measure.worst_errors(dtype, count=5 if trial.is_brief else 5000, only=functions)
    for function in functions:
        bound = function.bound(dtype, trial.device) or 0
        trial.findings.append(Finding(function.name, errors[function.name], bound, "ULP"))


def _special_values(trial: Trial, dtype: DType, functions: list[measure.Function]) -> None:
    """Every function is applied, so that the kernels are those of `_accuracy`."""
    grid = np.stack(np.meshgrid(_SPECIAL, _SPECIAL), -1).astype(np.finfo(dtype).dtype)
    pairs = grid.reshape(-1, 2)[:: 29 if trial.is_brief else 1].copy()
    columns = [pairs.view(dtype)[:, 0]] * 2 if dtype.kind == "c" else list(pairs.T)
    operands = {each.name: columns[: getattr(np, each.name).nin] for each in functions}
    results = measure.apply_together(operands)
    for function in functions:
        name, got = function.name, results[function.name]
        if dtype.kind == "c" and name not in _WITH_BRANCH_CUTS:
            continue
        want = getattr(np, name)(*operands[name])
        errors = measure.ulp_errors(got, want.astype(measure.WIDER[dtype]), function.least)
        wrong = (got != want) & (errors > (function.bound(dtype, trial.device) or 0) + _NUMPY_ERROR)
        wrong |= (want == 0) & (np.signbit(got.real) != np.signbit(want.real))
        first = wrong.argmax()
        arguments = ", ".join(str(x[first]) for x in operands[name])
        example = f"{name}({arguments}) is {got[first]!s}, not {want[first]!s}"
        finding = Finding(f"special values of {name}", int(wrong.sum()), 0, "wrong", example)
        trial.findings.append(finding)


def special_float32(trial: Trial) -> None:
    _special_functions(trial, np.dtype(np.float32))


def special_float64(trial: Trial) -> None:
    trial.need_float64()
    _special_functions(trial, np.dtype(np.float64))


def _special_functions(trial: Trial, dtype: DType) -> None:
    errors = worst_special_errors(stored_samples(dtype, 2 if trial.is_brief else None))
    for case, error in errors.items():
        trial.findings.append(Finding(case.label, error, case.bound, "ULP"))


def exact_functions(trial: Trial) -> None:
    names = ("floor", "ceil", "trunc", "rint", "fmod", "remainder", "copysign", "maximum", "less")
    size = 5 if trial.is_brief else 5000
    x, y = (
        np.concatenate([special.ravel()[:size], trial.whole(size) / 2, 99 * trial.normal(size)])
        for special in np.meshgrid(*[_SPECIAL.astype(np.float32)] * 2)
    )
    operands = {name: [x, y][: getattr(np, name).nin] for name in names}
    for name, result in measure.apply_together(operands).items():
        trial.same(name, result, getattr(np, name)(*operands[name]))


# A seed gives the same bits on every device. These are the starts of their SHA-256, by size.
_STREAMS = {
    "random": {131: "ade2770da38f", 300_007: "43bbbd5d114d"},
    "integers": {131: "4427a99eee21", 300_007: "76a5c0ac0773"},
    "normal float32": {131: "b8d10ffae0c7", 300_007: "f3d366f0f9bb"},
    "normal float64": {131: "d3a33e9d6c60", 300_007: "0b6adc8ab697"},
    "gamma": {131: "18f9464a2c84", 300_007: "6968a3b1cd0d"},
    "poisson": {131: "b4adb5213c89", 300_007: "58a51b14241b"},
    "binomial": {131: "04147a5ca419", 300_007: "f5448441598c"},
}


def random_numbers(trial: Trial) -> None:
    for size in trial.sizes(131, large=300_007):
        rng = ga.random.default_rng(size)
        drawn = {
            "random": rng.random(size, np.float32),
            "integers": rng.integers(-5, 10**15, size),
            "normal float32": rng.standard_normal(size, np.float32),
        }
        if trial.device.has_float64:
            drawn["normal float64"] = rng.standard_normal(size, np.float64)
        _compare_streams(trial, drawn, size)


def random_distributions(trial: Trial) -> None:
    """The parameters reach both methods of each distribution."""
    trial.need_float64()
    for size in trial.sizes(131, large=300_007):
        rng, levels = ga.random.default_rng(size), np.resize([0.5, 4, 11, 1e6], size)
        drawn = {
            "gamma": rng.gamma(levels),
            "poisson": rng.poisson(levels),
            "binomial": rng.binomial((3 * levels).astype(np.int64), 0.6),
        }
        ga.evaluate(*drawn.values())
        _compare_streams(trial, drawn, size)


def _compare_streams(trial: Trial, drawn: dict[str, ga.Array], size: int) -> None:
    for name, values in drawn.items():
        got = hashlib.sha256(np.asarray(values).tobytes()).hexdigest()[:12]
        want = _STREAMS[name][size]
        example = f"the digest is {got}, not {want}"
        trial.findings.append(Finding(f"{name} ({size})", got != want, 0, "wrong", example))
