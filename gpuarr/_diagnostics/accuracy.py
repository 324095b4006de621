"""The error bound of each inexact function, and a measurement of its error on a device."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import gpuarr as ga

from .._kernels.types import DType
from .._runtime.capabilities import Capabilities

Values: TypeAlias = NDArray[Any]

WIDER: dict[DType, DType] = {
    np.dtype(np.float16): np.dtype(np.float64),
    np.dtype(np.float32): np.dtype(np.float64),
    np.dtype(np.float64): np.dtype(np.longdouble),
    np.dtype(np.complex64): np.dtype(np.complex128),
    np.dtype(np.complex128): np.dtype(np.clongdouble),
}
"""The dtypes that are measured, each with the one in which NumPy computes the reference."""

FLOAT16_BOUND = 0.51
"""Half an ULP for the rounding, and a trace for the float32 result that is rounded."""


@dataclass(frozen=True, slots=True)
class Function:
    """Bounds in ULP. `docs/accuracy.md` states the same ones."""

    name: str
    cpu: float
    """For the inline forms in `cl/math/cpu`."""
    gpu: float
    """For a driver's built-ins: mostly the limit that the OpenCL specification sets."""
    complex: float | None = None
    reach: float | None = None
    """Complex samples have parts between 1 / reach and reach. Beyond it, NumPy's own formula
    overflows or magnifies the rounding of an argument."""
    least: float = 0
    """An error counts in ULP of a result of at least this size, for a formula that cancels."""

    def bound(self, dtype: DType, device: Capabilities) -> float | None:
        """None if the function does not take this dtype."""
        if dtype.kind == "c":
            return self.complex
        if dtype == np.float16:
            return FLOAT16_BOUND
        return self.cpu if device.cpu_kernels and device.has_float64 else self.gpu


FUNCTIONS = (
    Function("add", 0.5, 0.5, 0.5),
    Function("subtract", 0.5, 0.5, 0.5),
    Function("multiply", 0.5, 0.5, 2, reach=1e15),
    Function("square", 0.5, 0.5, 2, reach=1e15),
    Function("divide", 0.5, 2.5, 6, reach=1e30),
    Function("reciprocal", 0.5, 2.5, 5, reach=1e30),
    Function("absolute", 0, 0, 4),
    Function("sign", 0, 0, 6, reach=1e30),
    Function("sqrt", 0.5, 3, 6),
    Function("cbrt", 1, 2),
    Function("hypot", 1.5, 4),
    Function("power", 1, 16, 64, reach=2),
    Function("exp", 1.5, 3, 12),
    Function("exp2", 1.5, 3, 12, reach=4),
    Function("expm1", 2, 3, 12, reach=80),
    Function("log", 1, 3, 8),
    Function("log1p", 1.5, 2, 8),
    Function("log2", 1, 3, 8),
    Function("log10", 1, 3, 8),
    Function("logaddexp", 2, 4, least=1),
    Function("logaddexp2", 2, 4, least=1),
    Function("sin", 4, 4, 12),
    Function("cos", 4, 4, 12),
    Function("tan", 5, 5, 16),
    Function("arcsin", 2.5, 4, 12),
    Function("arccos", 1.5, 4, 12),
    Function("arctan", 2, 5, 8),
    Function("arctan2", 2, 6),
    Function("sinh", 2, 4, 12),
    Function("cosh", 2, 4, 12),
    Function("tanh", 1.5, 5, 16),
    Function("arcsinh", 2, 4, 12),
    Function("arccosh", 2.5, 4.5, 12),
    Function("arctanh", 2.5, 5, 8),
    Function("deg2rad", 1, 1),
    Function("rad2deg", 1, 1),
)


def functions_for(dtype: DType) -> list[Function]:
    return [each for each in FUNCTIONS if dtype.kind != "c" or each.complex is not None]


def has_reference(dtype: DType) -> bool:
    """False for 64-bit parts where `long double` is only a double: Windows and Apple silicon."""
    return bool(np.finfo(WIDER[dtype]).nmant > np.finfo(dtype).nmant)


def worst_errors(
    dtype: DType, count: int = 10_000, seed: int = 0, only: Sequence[Function] = ()
) -> dict[str, float]:
    """Each function's largest error in ULP, over `count` samples on the current device."""
    rng = np.random.default_rng(seed)
    has_denormals = ga.current_device()._capabilities.has_denormals
    functions = only or functions_for(dtype)
    worst = {}
    with np.errstate(all="ignore"):
        operands = {each.name: _samples(each, dtype, count, rng) for each in functions}
        results = apply_together(operands)
        for function in functions:
            name = function.name
            exact = reference(name, operands[name])
            errors = ulp_errors(results[name], exact, function.least)
            if not has_denormals:
                errors[is_subnormal(dtype, exact, *operands[name])] = 0
            worst[name] = round(float(errors.max()), 2)
    return worst


def beyond_bounds(errors: Mapping[str, float], dtype: DType, device: Capabilities) -> list[str]:
    """The functions whose error, as `worst_errors` gives it, is too large."""
    bounds = {each.name: each.bound(dtype, device) for each in FUNCTIONS}
    return [name for name, bound in bounds.items() if bound is not None and errors[name] > bound]


def apply_together(
    operands: Mapping[str, Sequence[Values]], module: ModuleType = ga
) -> dict[str, Values]:
    """Apply each named function to its own operands, which are all 1-d and of one dtype.

    A build costs more than the arithmetic. So one expression computes every function on all the
    operands, and picks for each element the result that was asked for.
    """
    is_long = len(operands) > 1 and next(iter(operands.values()))[0].dtype.kind in "fc"
    if is_long and ga.current_device()._capabilities.needs_short_kernels:
        return {name: apply_together({name: own}, module)[name] for name, own in operands.items()}
    lengths = [len(each[0]) for each in operands.values()]
    choice = ga.asarray(np.repeat(np.arange(len(operands), dtype=np.uint8), lengths))
    columns = [
        ga.asarray(np.concatenate([each[position % len(each)] for each in operands.values()]))
        for position in range(max(map(len, operands.values())))
    ]
    picked: dict[DType, ga.Array] = {}
    dtypes = []
    for number, (name, own) in enumerate(operands.items()):
        result = getattr(module, name)(*columns[: len(own)])
        dtypes.append(result.dtype)
        if result.dtype in picked:
            result = ga.where(choice == number, result, picked[result.dtype])
        picked[result.dtype] = result
    ends = np.cumsum(lengths)
    return {
        name: np.asarray(picked[dtype])[end - length : end]
        for name, dtype, length, end in zip(operands, dtypes, lengths, ends, strict=True)
    }


def ulp_errors(result: Values, exact: Values, least: float = 0) -> Values:
    """The distance from `exact`, in the spacing of `result`'s dtype at max(|exact|, least).

    A complex value has the larger error of its two parts, in the spacing at its larger part.
    Infinity counts as the number after the largest, and a NaN on one side only as infinitely far.
    """
    info = np.finfo(result.dtype)
    beyond = np.ldexp(exact.real.dtype.type(1), info.maxexp)
    got, want = (np.clip(_parts(x.astype(exact.dtype)), -beyond, beyond) for x in (result, exact))
    size = np.clip(np.nan_to_num(abs(want)).max(axis=0), max(least, info.smallest_normal), info.max)
    errors = np.ldexp(abs(got - want), info.nmant + 1 - np.frexp(size)[1])
    errors[np.isnan(errors)] = np.inf
    errors[np.isnan(got) & np.isnan(want)] = 0
    return np.asarray(errors.max(axis=0), np.float64)


def is_subnormal(dtype: DType, *arrays: Values) -> Values:
    """Where any part of any array is in the range that some devices flush to zero."""
    smallest = np.finfo(np.promote_types(dtype, np.float32)).smallest_normal
    sizes = abs(np.concatenate([_parts(x) for x in arrays]))
    return np.asarray(((sizes > 0) & (sizes < smallest)).any(axis=0))


def _parts(x: Values) -> Values:
    return np.stack([x.real, x.imag])


def reference(name: str, operands: Sequence[Values]) -> Values:
    """NumPy's result in the next wider dtype."""
    operands = [x.astype(WIDER[x.dtype]) for x in operands]
    exact: Values = getattr(np, name)(*operands)
    if name == "log1p" and exact.dtype.kind == "c":  # NumPy's loses a small argument.
        z = operands[0]
        near_zero = np.log1p(z.real * (2 + z.real) + z.imag**2) / 2
        exact.real = np.where(abs(exact.real) < 0.5, near_zero, exact.real)
    return exact


def _samples(
    function: Function, dtype: DType, count: int, rng: np.random.Generator
) -> list[Values]:
    arity = getattr(np, function.name).nin
    if dtype.kind == "c":
        return [_complex_samples(dtype, count, rng, function.reach) for _ in range(arity)]
    operands = [_real_samples(dtype, count, rng) for _ in range(arity)]
    if function.name == "power":  # Most pairs overflow, so aim half of them at a finite result.
        x, y = (each[::2] for each in operands)
        info = np.finfo(dtype)
        x[:] = abs(x)
        y[:] = rng.uniform(info.minexp - info.nmant, info.maxexp, x.size) / np.log2(x, dtype=float)
    return operands


def _real_samples(dtype: DType, count: int, rng: np.random.Generator) -> Values:
    """Finite values of every size, and more of them where functions are hard."""
    info = np.finfo(dtype)
    unit = rng.uniform(-1, 1, count)
    sign = rng.choice([-1, 1], count)
    kinds = [
        sign * np.exp2(rng.uniform(info.minexp - info.nmant, info.maxexp, count)),
        sign * np.exp2(rng.uniform(-30, 34, count)),
        unit,
        4 * unit,
        100 * unit,
        sign + unit * np.exp2(rng.uniform(-info.nmant, 0, count)),
        sign * np.rint(np.exp2(rng.uniform(0, 30, count))) * (np.pi / 2),
        np.log(float(info.max)) * (sign + unit / 5),
    ]
    mixed = np.choose(rng.integers(len(kinds), size=count), kinds).astype(dtype)
    return np.where(np.isfinite(mixed), mixed, unit.astype(dtype))


def _complex_samples(
    dtype: DType, count: int, rng: np.random.Generator, reach: float | None
) -> Values:
    parts = _real_samples(np.finfo(dtype).dtype, 2 * count, rng)
    if reach is not None:
        outside = (abs(parts) > reach) | (abs(parts) < 1 / reach)
        inside = reach ** rng.uniform(-1, 1, parts.size)
        parts[outside] = np.copysign(inside, parts)[outside]
    return parts.view(dtype)
