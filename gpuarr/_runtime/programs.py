"""Compiles programs, keeps their binaries on disk, and launches their kernels."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyopencl as cl

from . import cache, fork, profile
from .build_log import locate_messages
from .drivers import pocl_binary, pocl_folder, pocl_header, pyopencl_private
from .errors import BuildError, is_about_the_device, translated
from .owner import Owner
from .records import Grid

BinaryEdit = Callable[[bytes], bytes]
Describe = Callable[[Sequence[object]], tuple[str, int]]
"""Given a launch's arguments, its label in a profile and the bytes that it moves."""

REFUSED_BINARY = (RuntimeError, MemoryError)
"""A driver may refuse what it once produced, with any code. A real fault will meet the source."""

_BY_VALUE = np.dtype("V1")  # Tells pyopencl to pass an argument's bytes as they are.


class Kernel:
    """A built kernel. Its arguments are buffers, NumPy scalars, or `bytes` for a struct."""

    __slots__ = ("_context", "_describe", "_handle", "_is_typed", "name")

    def __init__(self, context: Owner, handle: Any, name: str) -> None:
        self._context = context
        self._handle = handle
        self._is_typed = False
        self._describe: Describe = lambda arguments: (name, 0)
        self.name = name

    def described(self, describe: Describe) -> Kernel:
        """The same kernel for one plan. Carrying the description here costs a launch nothing."""
        kernel = Kernel(self._context, self._handle, self.name)
        kernel._describe = describe
        return kernel

    def with_share(self, share: float) -> Kernel:
        """The same kernel for a launch that moves that share of the described bytes."""

        def describe(arguments: Sequence[object]) -> tuple[str, int]:
            label, nbytes = self._describe(arguments)
            return label, round(nbytes * share)

        return self.described(describe)

    @property
    def max_group_size(self) -> int:
        """The largest group that this kernel's use of registers allows."""
        query = cl.kernel_work_group_info.WORK_GROUP_SIZE
        with translated(self._context.capabilities.name):
            return int(self._handle.get_work_group_info(query, self._context.handle))

    def launch(
        self,
        global_size: tuple[int, ...],
        local_size: tuple[int, ...] | None,
        arguments: Sequence[object],
    ) -> None:
        """Enqueue the kernel without waiting for it."""
        context = self._context
        with context.lock:
            try:
                if not self._is_typed:
                    self._set_types(arguments)
                if profile.active:
                    return self._run_timed((global_size, local_size), arguments)
                event = self._handle(context.queue, global_size, local_size, *arguments)
            except cl.Error as error:
                if context.memory.gives_way(error):
                    return self.launch(global_size, local_size, arguments)
                raise context.translate(error) from None
            context.enqueued(event)

    def _set_types(self, arguments: Sequence[object]) -> None:
        """Left to guess an argument's kind, pyopencl takes 18 us for each."""
        if not hasattr(self._handle, "_has_types"):  # Described copies share the handle.
            types = [_BY_VALUE if isinstance(a, np.generic | bytes) else None for a in arguments]
            with pyopencl_private.no_invoker_cache():
                self._handle.set_scalar_arg_dtypes(types)
            self._handle._has_types = True
        self._is_typed = True

    def _run_timed(self, grid: Grid, arguments: Sequence[object]) -> None:
        label, nbytes = self._describe(arguments)
        device = self._context.capabilities.name
        seconds = self._context.stopwatch.run(self._handle, grid, arguments)
        profile.record("launch", self.name, nbytes, seconds, label=label, grid=grid, device=device)


fork.leak_in_child(Kernel, "_handle")


def build_kernel(context: Owner, name: str, source: str, edit: BinaryEdit | None) -> Kernel:
    """Load a program's binary from the disk cache, or compile the program and store it."""
    options = default_options(context)
    key = "\n".join((context.capabilities.fingerprint, *options, source))
    start = time.perf_counter()

    if binary := cache.read(key):
        with contextlib.suppress(*REFUSED_BINARY):
            handle = _build(context, name, binary, options)
            profile.record("load", name, seconds=time.perf_counter() - start)
            return Kernel(context, handle, name)

    handle = _build_source(context, name, source, options)
    with translated(context.capabilities.name):
        binary = handle.program.get_info(cl.program_info.BINARIES)[0]
    if edit is not None:
        binary = edit(binary)
    if edit is not None or must_reload(binary):
        handle = _build(context, name, binary, options)
    cache.write(key, binary)
    profile.record("build", name, seconds=time.perf_counter() - start)
    return Kernel(context, handle, name)


def must_reload(binary: bytes) -> bool:
    """Whether a program that was just compiled should be replaced by one made from its binary."""
    return pocl_binary.without_bitcode(binary) is not binary


def default_options(context: Owner) -> list[str]:
    exact = context.capabilities.exact_divide_sqrt
    return ["-w", "-cl-fp32-correctly-rounded-divide-sqrt"] if exact else ["-w"]


def _build_source(context: Owner, name: str, source: str, options: list[str]) -> Any:
    if quicker := pocl_header.with_declarations(context.capabilities, source):
        with contextlib.suppress(BuildError):  # The plain build says what is wrong, if anything.
            return _build(context, name, quicker, [*options, pocl_header.OPTION])
    return _build(context, name, source, options)


def _build(context: Owner, name: str, code: str | bytes, options: list[str]) -> Any:
    return kernel_handle(context, compile_program(context, name, code, options), name)


def compile_program(context: Owner, name: str, code: str | bytes, options: list[str]) -> Any:
    pocl_folder.restore()
    if isinstance(code, bytes):
        code = pocl_binary.without_bitcode(code)
    build = pyopencl_private.Build(context.cl_context, context.handle, code)
    try:
        return build.run(options)
    except cl.Error as error:
        text = code if isinstance(code, str) else ""
        raise _build_error(context, name, build.program, error, text) from None


def kernel_handle(context: Owner, program: Any, name: str) -> Any:
    try:
        with pyopencl_private.no_invoker_cache():
            handle: Any = cl.Kernel(program, name)
    except cl.Error as error:  # Apple reports some compiler errors only here.
        raise _build_error(context, name, program, error, "") from None
    handle._program = program  # Intel's CPU driver forgets a program that only a kernel holds.
    return handle


def _build_error(context: Owner, name: str, program: Any, error: Exception, text: str) -> Exception:
    log = ""
    with contextlib.suppress(cl.Error):
        log = program.get_build_info(context.handle, cl.program_build_info.LOG) if program else ""
    if not log.strip():  # The compiler has no complaint.
        if is_about_the_device(error):
            return context.translate(error)
        context.is_done(context.flush())  # Raises if the device is lost.
    heading = f"Could not build `{name}` for {context.capabilities.name}: {error}"
    return BuildError(f"{heading}\n{locate_messages(log, text)}".strip())
