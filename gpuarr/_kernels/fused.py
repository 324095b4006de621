"""Builds a skeleton from `cl/` around a formula, and binds it to one geometry."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import codegen, user_function
from .description import Description, Reducing
from .formula import Formula
from .geometry import Geometry, geometry_defines

if TYPE_CHECKING:
    from .._runtime.context import Context
    from .._runtime.programs import Kernel

_LARGEST_GROUP = 256
_FIXED_ARGUMENT_BYTES = 208
"""Room for a skeleton's own arguments and its fields of `Work`."""


class Variant(NamedTuple):
    """All that a fused kernel is compiled for. Sizes, offsets and scalar values are not."""

    file: str
    name: str
    formula: Formula
    roles: tuple[str, ...]
    rank: int
    steps: tuple[int | str, ...]
    index_bits: int
    options: tuple[tuple[str, object], ...]

    @classmethod
    def of(
        cls,
        context: Context,
        file: str,
        name: str,
        formula: Formula,
        roles: tuple[str, ...],
        geometry: Geometry,
        options: dict[str, object],
    ) -> Variant:
        narrow = not context.capabilities.cpu_kernels and geometry.fits_int32
        rank, bits = len(geometry.axes), 32 if narrow else 64
        return cls(file, name, formula, roles, rank, geometry.steps, bits, tuple(options.items()))


class Launch(NamedTuple):
    """A kernel that lacks only its operands."""

    kernel: Kernel
    global_size: tuple[int]
    local_size: tuple[int]
    work: object

    def run(self, *operands: object) -> None:
        kernel, global_size, local_size, work = self
        kernel.launch(global_size, local_size, (work, *operands))


def with_largest_group(context: Context, build: Callable[[int], Kernel]) -> tuple[Kernel, int]:
    """A kernel that is built for a group size, and that size: a power of two."""
    capabilities = context.capabilities
    limit = 1 if capabilities.cpu_kernels else min(_LARGEST_GROUP, capabilities.likely_group_size)
    while True:  # A kernel that needs many registers may allow only a smaller group.
        size = 1 << (limit.bit_length() - 1)
        kernel = build(size)
        limit = kernel.max_group_size
        if limit >= size:
            return kernel, size


class FusedKernel:
    def __init__(self, context: Context, variant: Variant) -> None:
        capabilities = context.capabilities
        formula = variant.formula
        self._context = context
        self._formula = formula
        self._index_dtype = np.dtype(f"i{variant.index_bits // 8}")

        work_bytes = (variant.rank + 1) * (len(variant.steps) + 3) * self._index_dtype.itemsize
        other_bytes = 16 * len(formula.inputs) + _FIXED_ARGUMENT_BYTES
        self._work_in_buffer = work_bytes + other_bytes > capabilities.max_argument_bytes

        files = [*codegen.math_files(formula), variant.file]
        defines = {
            **geometry_defines(variant.rank, variant.steps, variant.index_bits),
            **codegen.expression_defines(formula, variant.roles, capabilities.cpu_kernels),
            **dict(variant.options),
            "WORK_IN_BUFFER": self._work_in_buffer,
        }
        prelude = user_function.definitions(formula)
        self._kernel, self.group_size = with_largest_group(
            context,
            lambda size: context.kernel(
                variant.name, files, {**defines, "GROUP_SIZE": size}, prelude=prelude
            ),
        )

    def bind(
        self,
        geometry: Geometry,
        more_fields: Sequence[int],
        groups: int,
        reducing: Reducing | None = None,
    ) -> Launch:
        """`more_fields` are the members of the skeleton's `Work` that follow the geometry."""
        fields = np.array([*geometry.fields(), *more_fields]).astype(self._index_dtype)
        work: object = fields.tobytes()
        if self._work_in_buffer:
            work = self._context.allocate(fields.nbytes)
            self._context.upload(work, fields)
        kernel = self._kernel.described(Description(self._formula, geometry, reducing))
        return Launch(kernel, (groups * self.group_size,), (self.group_size,), work)


fused_kernel = functools.lru_cache(maxsize=4096)(FusedKernel)
