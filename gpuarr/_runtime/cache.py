"""Checksummed files in the user's cache folder. A missing or broken cache costs only time."""

from __future__ import annotations

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

_HEADER = b"gpuarr cache 1\n"


def directory() -> Path:
    chosen = os.environ.get("GPUARR_CACHE_DIR", "").strip()
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("gpuarr")


def read(key: str) -> bytes | None:
    """The data stored under `key`, or None if it is absent or damaged."""
    try:
        stored = _path(key).read_bytes()
    except OSError:
        return None
    data = stored[len(_HEADER) + hashlib.sha256().digest_size :]
    return data if stored == _seal(data) else None


def write(key: str, data: bytes) -> None:
    with contextlib.suppress(OSError):
        directory().mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(_path(key), _seal(data))


def replace_file(path: Path, data: bytes) -> None:
    """Write a file so that a reader sees all of the old content or all of the new."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def _seal(data: bytes) -> bytes:
    return _HEADER + hashlib.sha256(data).digest() + data


def _path(key: str) -> Path:
    return directory() / f"{hashlib.sha256(key.encode()).hexdigest()}.bin"
