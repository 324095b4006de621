"""Writes a formula as the defines that `cl/fusion/expression.cl` expects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from . import user_function
from .formula import CAST, INPUT_KINDS, SCALAR, TABLE, Formula, Step
from .types import DType, code

_TWO_SPEED_FUNCTIONS = {"sin", "cos", "tan"}


class Input(NamedTuple):
    kind: str
    name: str
    dtype: DType
    view: int
    """Its row in the geometry. Row 0 is the destination, and a scalar or table has none."""


def inputs_of(formula: Formula) -> list[Input]:
    inputs, view = [], 0
    for slot, step in enumerate(formula.inputs):
        view += step.name not in (SCALAR, TABLE)
        inputs.append(Input(step.name, f"input{slot}", step.dtype, view))
    return inputs


def listing(rows: Iterable[Sequence[object]]) -> str:
    """The body of a macro that calls its argument `X` for each row."""
    return " ".join(f"X({', '.join(map(str, row))})" for row in rows)


def math_files(formula: Formula) -> list[str]:
    codes = sorted({code(step.dtype) for step in formula.steps} | {"b8"})
    draws = any(step.name.startswith("random_") for step in formula.steps)
    files = ["math/types.cl", *(f"math/dtypes/{each}.cl" for each in codes)]
    return files + ["math/random.cl"] * draws


def expression_defines(formula: Formula, roles: Sequence[str], for_cpu: bool) -> dict[str, object]:
    """`roles` gives each output its field of `Outputs`: `stored`, `reduced` or `index`."""
    two_speed = [for_cpu and _has_two_speeds(step) for step in formula.steps]
    lines = [
        f"const {_type(step)} v{position} = {_value(step, formula, two_speed[position])};"
        for position, step in enumerate(formula.steps)
    ]
    outputs = dict(zip(roles, formula.outputs, strict=True))
    lines += [f"out.{role} = v{position};" for role, position in outputs.items()]
    inputs = [(each.kind, each.name, code(each.dtype), each.view) for each in inputs_of(formula)]
    tables = dict.fromkeys(step.dtype for step in formula.inputs if step.name == TABLE)
    defines: dict[str, object] = {
        "INPUTS(X)": listing(inputs),
        "TABLES(X)": listing((code(t), "COMPLEXES" if t.kind == "c" else "REALS") for t in tables),
        "EXPRESSION": " \\\n    ".join(["", *lines]),
        "HAS_TWO_SPEEDS": any(two_speed),
    }
    for role in ("stored", "reduced"):
        if role in outputs:
            defines[role.upper()] = code(formula.steps[outputs[role]].dtype)
    return defines


def _type(step: Step) -> str:
    return code(step.dtype) + ("_table" if step.name == TABLE else "_t")


def _has_two_speeds(step: Step) -> bool:
    return step.name in _TWO_SPEED_FUNCTIONS and step.dtype.kind == "f"


def _value(step: Step, formula: Formula, two_speed: bool) -> str:
    if step.name in INPUT_KINDS:
        return f"in->input{step.arguments[0]}"
    arguments = ", ".join(f"v{position}" for position in step.arguments)
    dtypes = [formula.steps[position].dtype for position in step.arguments]
    if step.name == CAST:
        return _cast(arguments, dtypes[0], step.dtype)
    if isinstance(step.name, user_function.UserFunction):
        return user_function.call(step, formula, arguments)
    # A function is named after its arguments' dtypes: `add_f32`, `less_i64_u64`.
    named_after = [step.dtype] if step.name == "where" else dtypes
    if formula.steps[step.arguments[0]].name == TABLE:
        named_after = dtypes[:1]
    function = "_".join([step.name, *dict.fromkeys(map(code, named_after))])
    return f"TWO_SPEED({function}, {arguments})" if two_speed else f"{function}({arguments})"


def _cast(value: str, source: DType, target: DType) -> str:
    if source.kind == "c":
        real, imag = (f"{part}_{code(source)}({value})" for part in ("real", "imag"))
        if target.kind == "c":
            return f"make_{code(target)}({real}, {imag})"
        if target.kind == "b":
            return f"logical_not_b8(logical_not_{code(source)}({value}))"
        return _cast(real, np.finfo(source).dtype, target)
    if source == np.float64 and target == np.float16:
        return f"cast_f16_from_f64({value})"  # Going through float32 would round twice.
    return f"cast_{code(target)}({value})"
