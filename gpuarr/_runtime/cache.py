"""Checksummed files in the user's cache folder. A missing or broken cache costs only time."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import stat
import sys
import tempfile
from pathlib import Path

from . import budget, settings
from .digest import DIGEST_BYTES, sha256
from .errors import SettingError

_HEADER = b"gpuarr cache 1\n"
_FOLDER_SETTING = "GPUARR_CACHE_DIR"
_LIMIT_SETTING = "GPUARR_CACHE_LIMIT"
_DEFAULT_LIMIT = "1GB"
_OURS = re.compile(r"[0-9a-f]{64}\.bin|gpuarr-\w+\.tmp")
"""Entries, and what a killed writer leaves. Nothing else in the folder is ever removed."""
_OPEN_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))

_until_trim: dict[Path, int] = {}
"""The bytes that this process may add to a folder before it measures the folder again."""


def directory() -> Path:
    if not (chosen := settings.read(_FOLDER_SETTING)):
        import platformdirs  # Here, to keep `import gpuarr` quick.

        return platformdirs.user_cache_path("gpuarr")
    try:
        return Path(chosen).expanduser()
    except RuntimeError:
        raise SettingError(
            f"{_FOLDER_SETTING}={chosen!r} starts with a home folder that cannot be found. "
            "Write the whole path, or ~/ for your own home folder."
        ) from None


def read(key: str) -> bytes | None:
    """The data stored under `key`, or None if it is absent, damaged or not the user's own."""
    try:
        path = _private_folder() / _name(key)
        with open(os.open(path, os.O_RDONLY | _OPEN_FLAGS), "rb") as file:
            # An entry is code that we run. The checksum only finds damage, so also refuse a file
            # that another user could have written.
            stored = file.read() if is_private(os.fstat(file.fileno())) else b""
    except OSError:
        return None
    data = stored[len(_HEADER) + DIGEST_BYTES :]
    if stored != _seal(data):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # Many file systems keep no time of access.
    return data


def write(key: str, data: bytes) -> None:
    with contextlib.suppress(OSError):
        directory().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder, sealed = _private_folder(), _seal(data)
        folder.mkdir(mode=0o700, exist_ok=True)
        limit = _limit(folder)
        if len(sealed) > limit:
            return
        room = _until_trim.get(folder, 0)
        if room < len(sealed):
            room = _trim(folder, limit, len(sealed))
        _until_trim[folder] = room - len(sealed)
        replace_file(folder / _name(key), sealed)


def replace_file(path: Path, data: bytes) -> None:
    """Write a file so that a reader sees all of the old content or all of the new."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix="gpuarr-", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def is_private(status: os.stat_result) -> bool:
    """Whether only this user can write a file or folder."""
    if sys.platform == "win32":
        return True  # Modes say nothing there, and the default folder is in the user's profile.
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _private_folder() -> Path:
    """The cache folder or, if others can write there, a folder of the user's own in it."""
    folder = directory()
    if is_private(folder.stat()):
        return folder
    folder /= f"user-{os.geteuid()}"
    if os.path.lexists(folder) and (folder.is_symlink() or not is_private(folder.stat())):
        raise PermissionError(f"Others can write to {folder}.")
    return folder


def _limit(folder: Path) -> int:
    typed = settings.read(_LIMIT_SETTING) or _DEFAULT_LIMIT
    if (limit := budget.parse_size(typed, shutil.disk_usage(folder).total)) is None:
        raise SettingError(
            f"{_LIMIT_SETTING}={typed!r} is not a size. Write one without commas, such as 200MB "
            "or 1.5 GiB, or 0 to store nothing."
        )
    return limit


def _trim(folder: Path, limit: int, needed: int) -> int:
    """Remove the entries that were used longest ago, and return how much may then be added.

    That is a small part of the limit, since other processes add entries too.
    """
    entries = []
    with os.scandir(folder) as listing:
        for each in listing:
            with contextlib.suppress(OSError):  # Another process may be trimming too.
                if _OURS.fullmatch(each.name) and each.is_file():
                    status = each.stat()
                    entries.append((status.st_mtime_ns, status.st_size, each.path))
    room = max(needed, limit // 32)
    excess = sum(size for _, size, _ in entries) + room - limit
    for _, size, path in sorted(entries):
        if excess <= 0:
            break
        with contextlib.suppress(OSError):
            os.unlink(path)
        excess -= size
    return room


def _seal(data: bytes) -> bytes:
    return _HEADER + sha256(data) + data


def _name(key: str) -> str:
    return f"{sha256(key.encode()).hex()}.bin"
