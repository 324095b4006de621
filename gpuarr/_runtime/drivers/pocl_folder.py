"""Gives PoCL a temporary folder in place of its disk cache.

A damaged or full cache makes PoCL abort the process, and it never removes anything. Our own cache
already holds its finished binaries.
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

from .. import cache

_POCL_SETTING = "POCL_CACHE_DIR"
_PREFIX = "gpuarr-pocl-"
_LEAST_FREE_BYTES = 16 << 20
_STARTING_SECONDS = 60
"""A younger folder may belong to a process that has yet to lock it."""

_pocl_folders: list[str] = []
"""The folder that this process has made for PoCL. Empty until it has made one."""


@contextlib.contextmanager
def in_use() -> Iterator[None]:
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


def restore() -> None:
    """Make the folder again, if a cleaner of temporary files or our exit handler has removed it."""
    for folder in _pocl_folders:
        with contextlib.suppress(OSError):
            os.mkdir(folder, 0o700)


def remove() -> None:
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
