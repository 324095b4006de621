"""Elementwise functions from a user's OpenCL C."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from .._core import dtypes
from .._core.array import SCALAR, WRITABLE, Array
from .._core.operations import Operation, common_context, deferred, express
from .._core.write import write
from .._kernels import user_function
from .._kernels.types import DType
from .._numpy.data_types.casting import check_cast
from .._numpy.ufuncs.output import as_output
from .._runtime.errors import BuildError
from .._runtime.printable import printable
from .._runtime.signature import SCALAR_TYPES
from .source_text import without_comments

if TYPE_CHECKING:
    from .._core.node import Node
    from .._runtime.context import Context

_TYPES: dict[str, DType | None] = {
    **SCALAR_TYPES,
    "bool": np.dtype(np.bool_),
    "float2": np.dtype(np.complex64),
    "double2": np.dtype(np.complex128),
    "T": None,
}
_MAX_PARAMETERS = 12


def elementwise(
    parameters: str, expression: str, *, returns: DTypeLike | None = None
) -> Callable[..., Array]:
    """A function that broadcasts and fuses like a built-in one, and takes `out=`.

    `parameters` is a list such as `"x, y"` or `"float x, int n"`. Those without a type are promoted
    to one dtype, which the code knows as `T`. `expression` is OpenCL C: an expression, or
    statements with a `return`. The result has the dtype `returns`, or else, as in C, that of the
    widest parameter of the highest kind.
    """
    return _Function(parameters, expression, returns)


class _Function:
    def __init__(self, parameters: str, expression: str, returns: DTypeLike | None) -> None:
        if not isinstance(parameters, str) or not isinstance(expression, str):
            raise TypeError('elementwise takes two strings, as in elementwise("x, y", "x * y").')
        self._declared = _parse(parameters)
        self._returns = None if returns is None else dtypes.supported(returns)
        self._definition = parameters, expression, self._returns
        self._text = f"elementwise({parameters!r}, {expression.strip()!r})"
        types = list(self._declared.values())
        self._named = [each for each in (*types, self._returns) if each is not None]
        common = next((n for n, each in enumerate(types) if each is None), 0)
        name = user_function.UserFunction(tuple(self._declared), common, _body(expression))
        self._operation = Operation(name, self._resolve)

    def __repr__(self) -> str:
        return printable(f"gpuarr.{self._text}")

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can travel to another process, such as a Dask worker."""
        return _Function, self._definition

    def __call__(self, *operands: Any, out: Array | None = None) -> Array:
        if len(operands) != len(self._declared):
            raise TypeError(
                f"{self._text} takes {len(self._declared)} operands, but {len(operands)} were given"
            )
        target = as_output(out)
        context = common_context([target, *operands])
        if not context.capabilities.has_float64:
            for dtype in self._named:
                dtypes.requested(dtype, context)
        with context.lock:
            shape = None if target is None else target.shape
            node, layout = express(context, self._operation, operands, shape)
            self._check_builds(context, node)
            if target is None:
                return deferred(context, node, layout, WRITABLE if layout.shape else SCALAR)
            check_cast(layout.dtype, target.dtype, f"the result of {self._text}")
            write(target, node)
        return target

    def _check_builds(self, context: Context, node: Node) -> None:
        """Report bad code now. Otherwise the error would come from some later, unrelated call."""
        given = tuple([argument.dtype for argument in node.arguments])
        try:
            user_function.check_builds(context, node.function.name, given, node.dtype)
        except BuildError as error:
            log = str(error).partition("\n")[2]
            raise BuildError(
                f"Could not build {self._text} for {', '.join(map(str, given))} on "
                f"{context.capabilities.name}:\n{log}"
            ) from None

    def _resolve(self, *given: Any) -> tuple[DType, ...]:
        # Python numbers arrive as their types. Promotion ignores their values, so zero will do.
        samples = [each() if isinstance(each, type) else each for each in given]
        pairs = list(zip(self._declared.items(), samples, strict=True))
        untyped = [sample for (_, dtype), sample in pairs if dtype is None]
        loop = []
        for (name, dtype), sample in pairs:
            if dtype is not None:
                source = sample if isinstance(sample, np.dtype) else np.result_type(sample, dtype)
                check_cast(source, dtype, f"the operand `{name}`")
            elif (dtype := np.result_type(*untyped)).kind == "c":
                raise TypeError(
                    f"OpenCL C has no complex arithmetic. To get the two parts of `{name}` as "
                    f"{name}.x and {name}.y, declare it as float2 or double2."
                )
            loop.append(dtype)
        return (*loop, max(loop, key=_rank) if self._returns is None else self._returns)


def _rank(dtype: DType) -> tuple[int, int, bool]:
    """The order of C's conversions: any float is above any integer, and unsigned above signed."""
    return {"b": 0, "f": 2, "c": 3}.get(dtype.kind, 1), dtype.itemsize, dtype.kind == "u"


def _parse(parameters: str) -> dict[str, DType | None]:
    declared: dict[str, DType | None] = {}
    for each in parameters.strip().removesuffix(",").split(","):
        parts = re.fullmatch(r"\s*(?:const\s+)?(?:(\w+)\s+)?([A-Za-z_]\w*)\s*", each, re.ASCII)
        if not parts or (parts[1] or "T") not in _TYPES or parts[2] in (*declared, *_TYPES):
            raise ValueError(
                f"{each.strip()!r} in {parameters!r} is not a new name with an optional type. "
                f"The types are {', '.join(_TYPES)}."
            )
        declared[parts[2]] = _TYPES[parts[1] or "T"]
    if len(declared) > _MAX_PARAMETERS:
        raise ValueError(f"An elementwise function takes at most {_MAX_PARAMETERS} parameters.")
    return declared


def _body(expression: str) -> str:
    code = without_comments(expression).rstrip()
    if re.search(r"#(?!\s*pragma\s+unroll\b)", code):
        raise ValueError(
            "An elementwise expression shares its kernel with others, so it cannot have "
            "preprocessor directives. Use gpuarr.Program for those."
        )
    if re.search(r"\breturn\b", code):
        return code
    code = code.rstrip("; \n")
    if ";" in code:
        raise ValueError(f"{expression.strip()!r} has several statements, so it needs a `return`.")
    return f"return {code};"
