"""Does without the disk caches of PoCL and pyopencl, which fail when they cannot be used.

A damaged or full folder makes PoCL abort the process and pyopencl raise from SQLite, and neither
ever removes anything. Our own cache already holds PoCL's finished binaries.
"""

from __future__ import annotations

import contextlib
import glob
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from typing import Any

from .. import cache

_POCL_SETTING = "POCL_CACHE_DIR"
_PREFIX = "gpuarr-pocl-"
_LEAST_FREE_BYTES = 16 << 20
_STARTING_SECONDS = 60
"""A younger folder may belong to a process that has yet to lock it."""

_pocl_folders: list[str] = []
"""The one that this process has made, if it has."""


class _NoCache:
    """Making a kernel's caller takes pyopencl about as long as fetching it from SQLite."""

    def __getitem__(self, key: object) -> object:
        raise KeyError(key)

    def store_if_not_present(self, key: object, value: object) -> None:
        pass


def bypass_pyopencl_cache() -> None:
    """Only that of the kernels' callers: a user's own `pyopencl.Program` is cached as ever."""
    import pyopencl

    package: Any = pyopencl
    was_off, package._PYOPENCL_NO_CACHE = package._PYOPENCL_NO_CACHE, True
    try:
        import pyopencl.invoker  # It would open the database.
    finally:
        package._PYOPENCL_NO_CACHE = was_off
    package.invoker.invoker_cache = _NoCache()


@contextlib.contextmanager
def pocl_folder() -> Iterator[None]:
    """A PoCL that starts in this block works in a folder that lasts as long as the process.

    A usable folder that the user has chosen is left to it.
    """
    chosen = os.environ.get(_POCL_SETTING)
    if sys.platform == "win32" or (chosen and _can_hold_programs(chosen)):
        yield
        return
    if folder := _pocl_folders[0] if _pocl_folders else _new_folder():
        os.environ[_POCL_SETTING] = folder
    try:
        yield
    finally:  # Child processes get folders of their own.
        os.environ.pop(_POCL_SETTING, None)
        if chosen is not None:
            os.environ[_POCL_SETTING] = chosen


def restore_pocl_folder() -> None:
    """A cleaner of temporary files may have removed it, or our own handler at exit."""
    for folder in _pocl_folders:
        with contextlib.suppress(OSError):
            os.mkdir(folder, 0o700)


def remove_pocl_folder() -> None:
    for folder in _pocl_folders:
        shutil.rmtree(folder, ignore_errors=True)


def place_for_programs() -> str | None:
    """Where a temporary folder can be written, and programs be loaded from it."""
    for find in (tempfile.gettempdir, cache.directory) if sys.platform != "win32" else ():
        with contextlib.suppress(OSError):
            if _can_hold_programs(parent := os.fspath(find())):
                return parent
    return None


def _new_folder() -> str | None:
    if (parent := place_for_programs()) is None:
        return None
    _remove_abandoned(parent)
    with contextlib.suppress(OSError):
        _pocl_folders.append(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        # Held until the process ends. Where nobody can lock a folder, nobody removes it.
        _lock(os.open(_pocl_folders[-1], os.O_RDONLY))
    return _pocl_folders[-1] if _pocl_folders else None


def _can_hold_programs(folder: str) -> bool:
    try:
        os.makedirs(folder, 0o700, exist_ok=True)
        disk = os.statvfs(folder)
    except OSError:
        return False
    return (
        os.access(folder, os.W_OK | os.X_OK)
        and disk.f_bavail * disk.f_frsize >= _LEAST_FREE_BYTES
        and not disk.f_flag & getattr(os, "ST_NOEXEC", 0)
    )


def _remove_abandoned(parent: str) -> None:
    """A process that is killed leaves its folder behind."""
    for folder in glob.glob(os.path.join(glob.escape(parent), f"{_PREFIX}*")):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            status = os.lstat(folder)
            if cache.is_private(status) and time.time() - status.st_mtime > _STARTING_SECONDS:
                descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                _lock(descriptor)
                shutil.rmtree(folder)


def _lock(descriptor: int) -> None:
    """Raises OSError while another process holds the lock."""
    import fcntl

    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
