"""The user's own OpenCL kernels."""

from __future__ import annotations

import functools
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .._core import host
from .._core.access import block_of, layout_of
from .._core.array import Array
from .._core.evaluation import store
from .._core.layout import dense
from .._core.operations import common_context, read
from .._core.write import write
from .._runtime import profile
from .._runtime.device import context_for
from .._runtime.printable import printable
from .._runtime.signature import Parameter
from .._runtime.user_source import UserSource
from . import kernel_arguments, kernel_sizes, preprocessing
from .kernel_sizes import Size, SizeLike
from .pointers import buffers_for

if TYPE_CHECKING:
    from .._runtime.context import Buffer, Context
    from .._runtime.programs import Kernel
    from .._runtime.user_programs import UserKernel


class Program:
    """OpenCL C whose kernels are methods: `program.name(*args, global_size, local_size=None)`.

    The source and its includes are read now. It is built at the first call on each device.
    `defines` maps macro names to values, and `options` are the compiler's, such as `-I folder`.
    """

    __module__ = "gpuarr"

    def __init__(
        self,
        source: str,
        *,
        defines: Mapping[str, object] | None = None,
        options: str | Sequence[str] = (),
    ) -> None:
        if not isinstance(source, str) or re.fullmatch(r"[^\n{};#]+\.cl\s*", source):
            raise TypeError(
                f"Program takes OpenCL C as a string, not {source!r:.60}. "
                "For a file, use Program.from_file(path)."
            )
        self._source = preprocessing.prepare(source, None, defines, options)

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        *,
        defines: Mapping[str, object] | None = None,
        options: str | Sequence[str] = (),
    ) -> Program:
        """The program in a file. Its includes are relative to the file that names them."""
        program = cls.__new__(cls)
        program._source = preprocessing.from_file(Path(os.path.expanduser(path)), defines, options)
        return program

    def __repr__(self) -> str:
        return printable(f"<gpuarr.Program {self._source.name}>")

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name == "_source" or name.startswith("__"):
            raise AttributeError(name)
        if not re.search(rf"\b{re.escape(name)}\b", self._source.text):
            if name.startswith("_"):  # A notebook asks for `_repr_html_` and the like.
                raise AttributeError(name)
            # Probably a typing error, but a macro may paste the name together, so build and ask.
            _kernel(context_for(None), self._source, name)
        method = self.__dict__[name] = _Method(self._source, name)
        return method


@functools.cache
def _runtime() -> ModuleType:
    from .._runtime import user_programs  # It loads pyopencl.

    return user_programs


def _kernel(context: Context, source: UserSource, name: str) -> UserKernel:
    kernels: dict[str, UserKernel] = _runtime().kernels_of(context, source)
    if name not in kernels:
        listed = f"Its kernels are {', '.join(sorted(kernels))}." if kernels else "It has none."
        raise AttributeError(f"The program {source.name} has no kernel `{name}`. {listed}")
    return kernels[name]


class _Method:
    """`program.name`."""

    def __init__(self, source: UserSource, name: str) -> None:
        self._source = source
        self._name = name
        self._callers: dict[Context, _Caller] = {}

    def __repr__(self) -> str:
        return printable(f"<kernel {self._name} of {self._source.name}>")

    def __call__(
        self,
        *arguments: Any,
        global_size: SizeLike | None = None,
        local_size: SizeLike | None = None,
    ) -> None:
        if global_size is None:
            raise TypeError(f"{self._name}() needs global_size=, the number of work-items.")
        context = common_context(arguments)
        if context not in self._callers:
            self._callers[context] = _Caller(context, _kernel(context, self._source, self._name))
        grid = kernel_sizes.as_size(global_size, "global_size", 0)
        group = None if local_size is None else kernel_sizes.as_size(local_size, "local_size", 1)
        self._callers[context].call(arguments, grid, group)


class _Caller:
    """A kernel on one device, with all that can be worked out before its calls."""

    def __init__(self, context: Context, kernel: UserKernel) -> None:
        self._context = context
        self._kernel = kernel
        self._parameters = parameters = kernel.signature.parameters
        self._checks = [kernel_arguments.checker(each) for each in parameters]
        self._locals = [n for n, each in enumerate(parameters) if each.space == "local"]
        self._arrays = [
            (n, each) for n, each in enumerate(parameters) if each.space in ("global", "constant")
        ]

    def call(self, arguments: Sequence[Any], grid: Size, group: Size | None) -> None:
        context, kernel = self._context, self._kernel
        values = self._checked(arguments)
        group = kernel_sizes.group_for(kernel, context, grid, group)
        if self._locals:
            passed = sum(values[position].nbytes for position in self._locals)
            kernel_sizes.check_local_memory(kernel, context.capabilities, passed)
            for position in self._locals:
                values[position] = _runtime().local_memory(values[position].nbytes or 1)
        if 0 in grid:
            return

        runnable = self._described(values) if profile.active else kernel.kernel
        positions, pointers = [], []
        with context.lock:
            for position, parameter in self._arrays:
                array = values[position]
                if type(array) is not Array:
                    array = host.upload(context, host.as_numpy(array))
                if parameter.space == "constant" and _needs_own_buffer(kernel, array):
                    values[position] = _constant_copy(context, kernel, parameter, array)
                else:
                    positions.append(position)
                    pointers.append((parameter.name, array, not parameter.is_const))
            buffers, writes = buffers_for(context, pointers)
            for position, buffer in zip(positions, buffers, strict=True):
                values[position] = buffer
            _launch(runnable, grid, group, values)
            for target, node in writes:
                write(target, node)

    def _described(self, values: Sequence[Any]) -> Kernel:
        """What a kernel really touches is unknown, so a profile counts each array once."""
        kernel = self._kernel.kernel
        nbytes = sum(values[position].nbytes for position, _ in self._arrays)
        return kernel.described(lambda arguments: (kernel.name, nbytes))

    def _checked(self, arguments: Sequence[Any]) -> list[Any]:
        name, parameters = self._kernel.kernel.name, self._parameters
        if len(arguments) != len(parameters):
            raise TypeError(
                f"{name}({', '.join(map(str, parameters))}) takes {len(parameters)} arguments, "
                f"but {len(arguments)} were given."
            )
        values: list[Any] = []
        try:
            for check, argument in zip(self._checks, arguments, strict=True):
                values.append(check(argument))
        except (TypeError, ValueError, OverflowError) as error:
            subject = f"Argument {len(values) + 1} of {name}, `{parameters[len(values)]}`"
            raise type(error)(f"{subject}, {error}.") from None
        return values


def _needs_own_buffer(kernel: UserKernel, array: Array) -> bool:
    """The limit on `__constant` memory applies to the whole buffer, however little is used.

    The pool may have rounded that buffer's size up by as much as an eighth.
    """
    largest = max(array.nbytes, block_of(array).nbytes)
    return array.size > 0 and largest * 9 // 8 > kernel.max_constant_bytes


def _constant_copy(
    context: Context, kernel: UserKernel, parameter: Parameter, array: Array
) -> Buffer:
    if array.nbytes > kernel.max_constant_bytes:
        raise ValueError(
            f"The array for `{parameter}` has {array.nbytes:,} bytes, and "
            f"{context.capabilities.name} allows {kernel.max_constant_bytes:,}. "
            "Declare it `__global const`."
        )
    buffer = _runtime().constant_buffer(context, array.nbytes)
    store(context, read(array, layout_of(array)), buffer, dense(array.shape, array.dtype))
    return buffer


def _launch(kernel: Kernel, grid: Size, group: Size | None, values: Sequence[object]) -> None:
    try:
        kernel.launch(grid, group, values)
    except RuntimeError:
        # The limit is not checked first, because NVIDIA runs larger groups than it reports.
        if group is None or math.prod(group) <= kernel.max_group_size:
            raise
        raise ValueError(
            f"local_size {group} is too large for `{kernel.name}`, which needs so many "
            f"registers that a group can have {kernel.max_group_size} items."
        ) from None
