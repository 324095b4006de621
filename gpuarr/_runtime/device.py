"""Devices as users see them, and which one is current."""

from __future__ import annotations

import atexit
import functools
import itertools
import os
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from . import fork, selection, settings
from .errors import NoDeviceError
from .printable import printable

if TYPE_CHECKING:
    from pyopencl import CommandQueue

    from .budget import MemoryUse
    from .context import Context
    from .discovery import Found

# The modules that load pyopencl are imported where they are used: `import gpuarr` must not
# touch a driver.

_entered: ContextVar[tuple[Device, ...]] = ContextVar("gpuarr devices", default=())
assigned_spec: str | None = None
"""Takes the place of GPUARR_DEVICE in all threads of this process, but not in its children."""
_lock = fork.new_lock(delays_fork=True)  # A child must not find a driver half started.


class Device:
    """An OpenCL device. Inside `with device:`, new arrays go to it.

    Get one from `gpuarr.device` or `gpuarr.devices`.
    """

    __module__ = "gpuarr"

    def __init__(self, found: Found, queue: Any = None) -> None:
        self._found = found
        self._adopted_queue = queue
        self._capabilities = found.capabilities
        self._opened: Context | None = None

    @property
    def name(self) -> str:
        """What the driver calls it."""
        return self._capabilities.name

    @property
    def vendor(self) -> str:
        """`nvidia`, `amd`, `intel`, `apple`, `pocl` (any CPU through PoCL) or `other`."""
        return self._capabilities.vendor

    @property
    def kind(self) -> str:
        """`discrete GPU`, `integrated GPU` or `CPU`."""
        return self._capabilities.kind

    @property
    def has_float64(self) -> bool:
        """Whether it computes in float64 and complex128."""
        return self._capabilities.has_float64

    @property
    def queue(self) -> Any:
        """The `pyopencl.CommandQueue` on which all of the device's work runs."""
        return self._context.shared_queue()

    def memory(self) -> MemoryUse:
        """A record of bytes: `used` by arrays, `pooled` for reuse, and the `peak` and `limit` of
        their sum."""
        return self._context.memory.use()

    def release_pool(self) -> None:
        """Wait for the device, and give the memory that no array uses back to its driver."""
        self._context.memory.release()

    def set_memory_limit(self, limit: float | str | None) -> None:
        """Bound the memory to a number of bytes, or to a text such as `"2 GiB"` or `"50%"`.

        None restores the default. The peak starts again.
        """
        self._context.memory.set_limit(limit)

    def __enter__(self) -> Device:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])

    def __repr__(self) -> str:
        queue = self._adopted_queue
        adopted = "" if queue is None else f" on the pyopencl queue {queue.int_ptr:#x}"
        platform = self._capabilities.platform
        return printable(f"<Device {self.name} ({self.kind}, {platform}){adopted}>")

    @property
    def _context(self) -> Context:
        if self._opened is None:
            with _lock:
                from . import endings  # noqa: F401  It sets up its handlers.
                from .context import Context

                if self._opened is None:
                    handle, queue = self._found.handle, self._adopted_queue
                    self._opened = Context(handle, self._capabilities, self, queue)
        return self._opened

    @functools.cached_property
    def _problem(self) -> str | None:
        """Why the device cannot be used, with the fix."""
        if self._found.problem is None and self.vendor == "pocl":
            from .drivers import pocl_check

            return pocl_check.problem(self._capabilities)
        return self._found.problem


def devices() -> list[Device]:
    """The usable devices, best first."""
    return list(_usable(""))


def device(spec: str | int | Device | CommandQueue | None = None) -> Device:
    """The device that `spec` names, for use as a context manager.

    A spec is `nvidia`, `amd`, `intel`, `apple`, `pocl`, `gpu`, `cpu`, part of a name, or an index
    into `devices()`; `nvidia:1` is the second match. Without one, the environment variable
    `GPUARR_DEVICE` decides, and without that the best device is used.

    Given a `pyopencl.CommandQueue`, the result is a device that runs all its work on that queue.
    """
    if isinstance(spec, Device):
        return spec
    if spec is None:
        if assigned_spec is not None:
            return _select(assigned_spec, "")
        return _select(os.environ.get("GPUARR_DEVICE", ""), "GPUARR_DEVICE=")
    if type(spec).__module__.startswith("pyopencl"):
        return _adopt(spec)
    return _select(str(spec), "")


def current_device() -> Device:
    """The device that new arrays go to."""
    entered = _entered.get()
    return entered[-1] if entered else device()


def is_device_chosen() -> bool:
    """Whether this thread is inside a `with device:` block."""
    return bool(_entered.get())


def context_for(spec: str | int | Device | None) -> Context:
    """The opened device for a function's `device=` argument."""
    return (current_device() if spec is None else device(spec))._context


def unusable_devices() -> list[Device]:
    """Devices with a problem, once for each driver that offers them."""
    broken = (each for each in _discovered() if _problem_of(each))
    return list({(each._found.hardware, each._capabilities): each for each in broken}.values())


def _adopt(queue: Any) -> Device:
    with _lock:
        fork.start_drivers()
        from . import context, foreign

        foreign.check_queue(queue)
        opened = context.by_queue.get(queue.int_ptr)
        opened = opened or Device(foreign.device_of(queue), queue)._context
        return opened.device  # type: ignore[no-any-return]


def _discovered() -> list[Device]:
    with _lock:
        return _discover_once()


@functools.cache
def _discover_once() -> list[Device]:
    from .discovery import discover

    ranked = sorted(discover(), key=lambda found: selection.rank(found.capabilities))
    return [Device(found) for found in ranked]


def _problem_of(device: Device) -> str | None:
    with _lock:
        return device._problem


def _usable(pattern: str) -> Iterator[Device]:
    """Lazy, so that choosing a GPU never waits for the trial of PoCL."""
    seen = set()
    for each in _discovered():
        hardware = each._found.hardware
        wanted = hardware not in seen and selection.matches(pattern, each._capabilities)
        if wanted and not _problem_of(each):
            seen.add(hardware)
            yield each


@functools.cache
def _select(spec: str, origin: str) -> Device:
    # Under `gpuarr check`, the simulator is the only device, whichever the script asks for.
    wanted = "" if settings.is_on(settings.CHECKING) else settings.cleaned(spec)
    pattern, position = selection.parse(wanted)
    for match in itertools.islice(_usable(pattern), position, None):
        return match

    usable = [each._capabilities for each in devices()]
    if usable:
        lines = [f"No usable OpenCL device matches {origin}{spec!r}. These exist:"]
        lines += [
            f"  {index}  {selection.spec_for(index, usable):<9} {each.name}"
            for index, each in enumerate(usable)
        ]
    else:
        lines = [selection.nothing_found(sys.platform)]
    lines += [f"Unusable: {each.name}. {each._problem}" for each in unusable_devices()]
    raise NoDeviceError("\n".join(lines))


# Exit handlers run in reverse order. Registered on import, this one runs after the user's, which
# may still use arrays.
@atexit.register
def _shut_down() -> None:
    if fork.has_drivers and not fork.is_cut_off:
        from . import endings

        endings.shut_down()
