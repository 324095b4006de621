"""Launches the kernels of `cl/fft`. Each is built once for a precision, whatever the lengths."""

from __future__ import annotations

import functools
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..types import DType, ceil_div
from ..variant import with_largest_group
from . import lengths, tables

if TYPE_CHECKING:
    from ..._runtime.context import Buffer, Context
    from ..._runtime.programs import Kernel

COMPLEX, FROM_REAL, TO_REAL = range(3)
"""The kinds of transform; see `cl/fft/real.cl`."""

LONGEST = 1 << 30
"""The kernels hold a position along the axis, even one that is padded, in 32 bits."""

_GPU_TILE_BYTES = 32 << 10
_GPU_SECTOR_BYTES = 32
"""Columns are read at least this wide, since memory moves no less."""
_CPU_LENGTH = 4096
_CPU_LINE_BYTES = 64
_CPU_ITEMS_PER_CORE = 4
_PIECE = 2048

_WORK = struct.Struct("4q5i2I4x")
_LONG = struct.Struct("q")
_REAL = {8: struct.Struct("f"), 16: struct.Struct("d")}
"""By the bytes of a complex number."""


class Request(NamedTuple):
    """Transforms along the middle axis of a dense complex array."""

    dtype: DType
    outer: int
    length: int
    """A smooth one. For a real transform, the number of pairs."""
    inner: int
    inverse: bool
    kind: int = COMPLEX
    """The real kinds need rows that take one pass."""


class _Pass(NamedTuple):
    kernel: Kernel
    global_size: tuple[int]
    local_size: tuple[int]
    work: bytes
    tables: tuple[Buffer, ...]
    target_bytes: int
    scratch_bytes: int


def longest_row(context: Context, dtype: DType) -> int:
    """The length up to which rows take one pass."""
    return _CPU_LENGTH if context.capabilities.cpu_kernels else _GPU_TILE_BYTES // dtype.itemsize


def transform(
    context: Context, request: Request, scale: float, source: Buffer, offset: int
) -> Buffer:
    """A new buffer with the result, times `scale`."""
    real = _REAL[request.dtype.itemsize]
    for kernel, global_size, local_size, work, given, nbytes, scratch in _plan(context, request):
        target = context.allocate(nbytes)
        arguments = (work, source, _LONG.pack(offset), target, real.pack(scale), *given)
        if scratch:
            arguments += (context.allocate(scratch),)
        kernel.launch(global_size, local_size, arguments)
        source, offset, scale = target, 0, 1
    return source


def convert_real_rows(context: Context, request: Request, source: Buffer, offset: int) -> Buffer:
    """The step between the spectra of real rows and those of their pairs, for any length."""
    dtype, rows, pairs, _, inverse, kind = request
    kernel, group_size = _kernel(context, "real_rows", dtype)
    roots, bits = tables.roots(context, dtype, 2 * pairs, inverse)
    target = context.allocate(rows * (pairs + (kind == FROM_REAL)) * dtype.itemsize)
    sizes = np.uint32(pairs), np.uint32(_PIECE), np.int32(kind)
    arguments = source, np.int64(offset), target, *sizes, roots, np.int32(bits)
    groups = rows * ceil_div(pairs // 2 + 1, _PIECE)
    kernel.launch((groups * group_size,), (group_size,), arguments)
    return target


def chirp(context: Context, dtype: DType, length: int, padded: int, inverse: bool) -> Buffer:
    """What Bluestein's method convolves with, in `padded` elements."""
    kernel, group_size = _kernel(context, "chirp", dtype)
    roots, bits = tables.roots(context, dtype, 2 * length, not inverse)
    target = context.allocate(padded * dtype.itemsize)
    arguments = target, *map(np.uint32, (padded, length, _PIECE)), roots, np.int32(bits)
    kernel.launch((ceil_div(padded, _PIECE) * group_size,), (group_size,), arguments)
    return target


def forget_tables() -> None:
    """Free their memory. The next transform uploads those that it needs."""
    for cached in (_plan, tables.stages, tables.roots):
        cached.cache_clear()


@functools.lru_cache(maxsize=tables.KEPT)
def _plan(context: Context, request: Request) -> list[_Pass]:
    longest = longest_row(context, request.dtype)
    is_one_row = request.inner == 1 and request.length <= longest
    if not (is_one_row or context.capabilities.cpu_kernels):
        longest = _GPU_TILE_BYTES // _GPU_SECTOR_BYTES
    plan, done = [], 1
    for length in lengths.passes(request.length, longest):
        plan.append(_plan_pass(context, request, length, done))
        done *= length
    return plan


def _plan_pass(context: Context, request: Request, length: int, done: int) -> _Pass:
    """`done` is the product of the lengths of the passes before this one."""
    dtype, outer, whole, inner, inverse, kind = request
    source_step = whole // length * inner
    lines = outer * source_step
    kernel, group_size = _kernel(context, "pass", dtype)
    if context.capabilities.cpu_kernels:
        line_bits = (_CPU_LINE_BYTES // dtype.itemsize).bit_length() - 1
        most = context.capabilities.compute_units * _CPU_ITEMS_PER_CORE
        groups = min(ceil_div(lines, 1 << line_bits), most)
        scratch_bytes = groups * (length + 1) * _CPU_LINE_BYTES
    else:
        line_bits = min(longest_row(context, dtype) // length, group_size, lines).bit_length() - 1
        groups, scratch_bytes = ceil_div(lines, 1 << line_bits), 0

    stages = tables.stages(context, dtype, length, _largest_even_radix(context, dtype), inverse)
    order = 2 * length if kind != COMPLEX else done * length if done > 1 else 1
    roots = tables.roots(context, dtype, order, inverse)
    work = _WORK.pack(
        *(lines, source_step, done * inner, inner),
        *(length, stages.number, line_bits, roots.bits, kind),
        *(tables.reciprocal(length), tables.reciprocal(length // 2 + 1)),
    )
    nbytes = outer * (whole + (kind == FROM_REAL)) * inner * dtype.itemsize
    grid = (groups * group_size,), (group_size,)
    return _Pass(kernel, *grid, work, (*stages.buffers, roots.buffer), nbytes, scratch_bytes)


def _largest_even_radix(context: Context, dtype: DType) -> int:
    """A CPU has registers for 8 values, and a GPU's tile of doubles has 8 for each item."""
    return 16 if dtype == np.complex64 and not context.capabilities.cpu_kernels else 8


@functools.lru_cache(maxsize=64)
def _kernel(context: Context, name: str, dtype: DType) -> tuple[Kernel, int]:
    for_cpu, is_single = context.capabilities.cpu_kernels, dtype == np.complex64
    defines: dict[str, object] = {
        "REAL": "float" if is_single else "double",
        "LITERAL(digits)": "digits##f" if is_single else "digits",
        "WIDTH": 1,
    }
    file = name
    if name == "pass":
        file = "cpu" if for_cpu else "gpu"
        defines["WIDTH"] = _CPU_LINE_BYTES // 2 // dtype.itemsize if for_cpu else 1
        defines["LARGEST_EVEN_RADIX"] = defines["BATCH"] = _largest_even_radix(context, dtype)
        defines["LARGEST_PRIME"] = lengths.PRIMES[0]
        defines["TILE"] = longest_row(context, dtype)

    def build(size: int) -> Kernel:
        return context.kernel(f"fft_{name}", [f"fft/{file}.cl"], {**defines, "GROUP_SIZE": size})

    def describe(arguments: Sequence[Any]) -> tuple[str, int]:
        if name != "pass":
            return f"fft: {name.replace('_', ' ')}", 0
        lines, _, _, _, length, *_ = _WORK.unpack(arguments[0])
        return f"fft: lines of {length}", 2 * lines * length * dtype.itemsize

    kernel, group_size = with_largest_group(context, build)
    return kernel.described(describe), group_size
