"""Reads a function's code for steps that take an array without an error, but mean another thing.

A comparison of samples finds such a step only if a sample happens to depend on it.
"""

from __future__ import annotations

import dis
import inspect
import itertools
from collections.abc import Callable
from types import CodeType
from typing import Any

_FROM_NUMPY = {"allclose", "array_equal", "isscalar", "ndim"}
_AS_ATTRIBUTES = {*_FROM_NUMPY, "all", "any"}  # Python's own `all` and `any` test each item.
_ABOUT_THE_WHOLE = {
    "LOAD_GLOBAL": {*_FROM_NUMPY, "hasattr", "isinstance", "repr", "str", "type"},
    "LOAD_ATTR": _AS_ATTRIBUTES,
    "LOAD_METHOD": _AS_ATTRIBUTES,
}
"""By the instruction that loads them, names that give one answer for a whole array."""


def objection(function: Callable[..., Any]) -> str | None:
    """Why the function must see single numbers. The functions that it calls are not read."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    is_ours = str(getattr(function, "__module__", "")).split(".")[0] in ("gpuarr", "numpy")
    return _objection_to(code) if isinstance(code, CodeType) and not is_ours else None


def _objection_to(code: CodeType) -> str | None:
    steps = list(dis.get_instructions(code))
    for step, following in itertools.pairwise(steps):
        if step.argval in _ABOUT_THE_WHOLE.get(step.opname, ()):
            return f"it uses {step.argval}, which would describe the whole array"
        if following.opname == "IS_OP" and isinstance(step.argval, bool):
            return f"it asks `is {step.argval}`, which no array is"
        # A `with` block has a handler too, which only tidies up.
        if step.opname == "PUSH_EXC_INFO" and following.opname != "WITH_EXCEPT_START":
            return "it handles exceptions, which arithmetic on the device does not raise"
    return None
