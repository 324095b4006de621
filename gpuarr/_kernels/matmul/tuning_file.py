"""The file in which `gpuarr tune` keeps a device's best tile shapes; see docs/matmul.md."""

from __future__ import annotations

import functools
import json
import re
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ..._runtime import cache
from ..._runtime.capabilities import Capabilities
from ..._runtime.digest import sha256
from ..types import DType
from . import tiles
from .tiles import CpuTile, GpuTile, Role, Tile

if TYPE_CHECKING:
    from ..._runtime.context import Context

VERSION = 1
DTYPES = ("float16", "float32", "float64", "complex64", "complex128")
_SHAPES: dict[Role, type[Tile]] = {"large": GpuTile, "small": GpuTile, "cpu": CpuTile}

Tuning: TypeAlias = dict[tuple[str, Role], Tile]
"""By the name of the dtype and the role."""


def path_for(device: Capabilities) -> Path:
    name = "-".join(re.findall(r"[a-z0-9]+", device.name.lower()))[:60]
    digest = sha256(device.fingerprint.encode()).hex()[:8]
    return cache.directory() / "tuning" / f"{name}-{digest}.json"


def tiles_for(device: Capabilities, dtype: DType, role: Role) -> list[Tile]:
    """The shapes to use, best first: the tuned one if there is one, then the defaults."""
    tuned = load(device).get((dtype.name, role))
    return ([tuned] if tuned else []) + tiles.defaults(device, dtype, role)


@functools.lru_cache(maxsize=256)
def tiles_in_use(context: Context, dtype: DType, role: Role) -> list[Tile]:
    """`tiles_for`, remembered: finding the file takes longer than planning a product."""
    return tiles_for(context.capabilities, dtype, role)


def load(device: Capabilities) -> Tuning:
    """What is saved for the device. The file is read once in a process."""
    return _load(device, path_for(device))


def save(device: Capabilities, tuning: Tuning) -> None:
    """Replace the device's file; with no shapes, remove it."""
    path = path_for(device)
    by_dtype: dict[str, dict[str, dict[str, int]]] = {}
    for (dtype, role), tile in sorted(tuning.items()):
        by_dtype.setdefault(dtype, {})[role] = tile._asdict()
    if by_dtype:
        content = {"version": VERSION, "device": device.fingerprint, "matmul": by_dtype}
        for folder in (cache.directory(), path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        cache.replace_file(path, json.dumps(content, indent=2).encode() + b"\n")
    else:
        path.unlink(missing_ok=True)
    _load.cache_clear()


@functools.cache
def _load(device: Capabilities, path: Path) -> Tuning:
    try:
        return parse(device, path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        warnings.warn(
            f"Ignoring the tuning file {path}: {error}. Matrix products use the default tiles; "
            "`gpuarr tune` writes a new file and `gpuarr tune --reset` removes this one.",
            RuntimeWarning,
            stacklevel=1,
        )
        return {}


def parse(device: Capabilities, data: bytes) -> Tuning:
    """Raises ValueError, with the reason, for anything but shapes that the device can run."""
    try:
        content = _fields(json.loads(data), "the file")
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    if content.get("version") != VERSION:
        raise ValueError(f"its version is {content.get('version')!r}, not {VERSION}")
    tuning: Tuning = {}
    for dtype, entry in _fields(content.get("matmul"), '"matmul"', DTYPES).items():
        for role, shape in _fields(entry, dtype, tuple(_SHAPES)).items():
            tuning[dtype, role] = _parse_tile(device, dtype, role, shape)
    return tuning


def _parse_tile(device: Capabilities, dtype: str, role: Role, shape: object) -> Tile:
    kind, place = _SHAPES[role], f"the {role} tile of {dtype}"
    sizes = _fields(shape, place, kind._fields)
    for name in kind._fields:
        size = sizes.get(name)
        if type(size) not in (int, float) or size % 1:
            raise ValueError(f"{place} needs a whole number for {name!r}, not {size!r}")
    tile = kind(*(int(sizes[name]) for name in kind._fields))
    if not tile.fits(device, np.dtype(dtype)):
        raise ValueError(f"{place}, {tuple(tile)}, is not a shape that {device.name} can run")
    return tile


def _fields(value: object, place: str, known: tuple[str, ...] | None = None) -> Any:
    if not isinstance(value, dict):
        raise ValueError(f"{place} is not a JSON object")
    fields = {key.strip().lower(): field for key, field in value.items()}
    for key in fields:
        if known is not None and key not in known:
            raise ValueError(f"{place} has the key {key!r}, which is none of {', '.join(known)}")
    return fields
