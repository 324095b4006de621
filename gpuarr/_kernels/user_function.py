"""A user's scalar function as a step of a formula."""

from __future__ import annotations

import functools
import string
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from .._runtime import sources
from .._runtime.digest import sha256
from .._runtime.signature import c_name
from .._runtime.user_source import UserSource, mark
from .formula import Step
from .types import DType, code, value_dtype

if TYPE_CHECKING:
    from .._runtime.context import Context

_LABEL_LENGTH = 24
_ONLY_MISSING_RETURNS = (
    '#pragma clang diagnostic ignored "-Weverything"\n'
    '#pragma clang diagnostic error "-Wreturn-type"\n'
)
"""A path without a `return` would give arbitrary values, and C only warns of it."""
_LAST_RESORT = {True: "return NAN;", False: "return 0;"}
"""For floats and others. NVIDIA's compiler lets such a path through the trial."""


class UserFunction(str):
    """A step's name that carries its definition. Equal definitions have equal names."""

    parameters: tuple[str, ...]
    common: int
    """The position of the parameter whose type is `T`."""
    body: str

    def __new__(cls, parameters: tuple[str, ...], common: int, body: str) -> UserFunction:
        digest = sha256(repr((parameters, common, body)).encode()).hex()
        self = super().__new__(cls, f"user_{digest[:12]}")
        self.parameters, self.common, self.body = parameters, common, body
        return self

    def __str__(self) -> str:
        """The start of the code, for a profile or an explanation."""
        text = " ".join(self.body.split()).removeprefix("return ").removesuffix(";")
        return f"{{{text if len(text) <= _LABEL_LENGTH else text[:_LABEL_LENGTH] + '...'}}}"


def call(step: Step, dtypes: Sequence[DType], arguments: str) -> str:
    """The code for the step's value."""
    value = f"{_name(step, dtypes)}({arguments})"
    return f"round_f16({value})" if value_dtype(step.dtype) != step.dtype else value


def definitions(steps: Iterable[tuple[Step, Sequence[DType]]]) -> str:
    """The source of the user's functions among steps that come with their arguments' dtypes.

    It must come first in the program.
    """
    ours = (each for each in steps if isinstance(each[0].name, UserFunction))
    return "".join(dict.fromkeys(_definition(*each) for each in ours))


def check_builds(context: Context, name: str, dtypes: tuple[DType, ...], result: DType) -> None:
    """Build one function alone, for arguments of those dtypes. Raises `BuildError`."""
    _build_trial(context, Step(name, result, ()), dtypes)


@functools.lru_cache(maxsize=1024)
def _build_trial(context: Context, step: Step, dtypes: tuple[DType, ...]) -> None:
    from .._runtime.user_programs import kernels_of  # It loads pyopencl.

    loads = (f"((__global {_type(dtype)} *)data)[{n}]" for n, dtype in enumerate(dtypes))
    defines = {"RESULT": _type(step.dtype), "CALL": f"{_name(step, dtypes)}({', '.join(loads)})"}
    function = _definition(step, dtypes, mark(1, "<expression>"))
    text = _ONLY_MISSING_RETURNS + function + sources.assemble(["user/trial.cl"], defines)
    kernels_of(context, UserSource(str(step.name), text, ()))


def _definition(step: Step, dtypes: Sequence[DType], trial_mark: str = "") -> str:
    function = step.name
    assert isinstance(function, UserFunction)
    types = [_type(dtype) for dtype in dtypes]
    return string.Template(sources.assemble(["user/function.cl"], {})).substitute(
        result="bool" if step.dtype.kind == "b" else _type(step.dtype),
        name=_name(step, dtypes),
        parameters=", ".join(map(" ".join, zip(types, function.parameters, strict=True))),
        common=types[function.common],
        body=trial_mark + function.body,
        last_resort="" if trial_mark else _LAST_RESORT[step.dtype.kind in "fc"],
    )


def _name(step: Step, dtypes: Sequence[DType]) -> str:
    return "_".join([step.name, *map(code, dtypes), code(step.dtype)])


def _type(dtype: DType) -> str:
    return c_name(value_dtype(dtype))
