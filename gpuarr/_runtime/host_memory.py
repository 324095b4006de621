"""How much more memory this process can fill before Linux kills it.

Linux grants any allocation and finds the pages at their first use, so a driver cannot report that
they have run out. Other systems refuse the allocation or swap, and there nothing is known.
psutil is no help here, since it sees the machine and not the container.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path("/")

# For each version of control groups: its folder, and the names of the limit and of the use.
_VERSION_1 = "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes"
_VERSION_2 = "sys/fs/cgroup", "memory.max", "memory.current"


class Reading(NamedTuple):
    total: int
    available: int
    untouched: int
    """Granted to this process but not yet used, and so still counted as available."""


def read() -> Reading | None:
    machine = _fields(ROOT / "proc/meminfo")
    if "MemAvailable" not in machine:
        return None
    total = machine["MemTotal"]
    available = machine["MemAvailable"] + machine.get("SwapFree", 0) + _zfs_cache()
    for limit, used in _control_groups():
        total, available = min(total, limit), min(available, limit - used)
    process = _fields(ROOT / "proc/self/status")
    touched = process.get("RssAnon", process.get("VmRSS", 0)) + process.get("VmSwap", 0)
    return Reading(total, available, max(0, process.get("VmData", 0) - touched))


def _control_groups() -> Iterator[tuple[int, int]]:
    """The limit and the use of each group that holds this process and has a limit."""
    memberships = re.findall(r"^\d+:([^:]*):/(.*)$", _text(ROOT / "proc/self/cgroup"), re.MULTILINE)
    for controllers, path in memberships:
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limit_name, use_name = _VERSION_1 if controllers else _VERSION_2
        # A container may be told the host's path, and have its own group mounted as the root.
        for group in (Path(path), *Path(path).parents):
            folder = ROOT / mount / group
            limit, use = (_text(folder / name).strip() for name in (limit_name, use_name))
            if limit.isdigit() and use.isdigit():
                yield int(limit), int(use) - _file_cache(folder)


def _file_cache(folder: Path) -> int:
    """The part of a group's use that Linux drops when it needs room."""
    fields = _fields(folder / "memory.stat")
    names = "active_file", "inactive_file", "slab_reclaimable"
    return sum(fields.get(f"total_{name}", fields.get(name, 0)) for name in names)


def _zfs_cache() -> int:
    """ZFS fills half of the memory or more and gives it back, but Linux counts it as taken."""
    text = _text(ROOT / "proc/spl/kstat/zfs/arcstats")
    fields = dict(re.findall(r"^(size|c_min) +\d+ +(\d+)$", text, re.MULTILINE))
    return max(0, int(fields.get("size", 0)) - int(fields.get("c_min", 0)))


def _fields(path: Path) -> dict[str, int]:
    lines = re.findall(r"^(\w+):?[ \t]+(\d+)( kB)?$", _text(path), re.MULTILINE)
    return {name: int(value) * (1024 if unit else 1) for name, value, unit in lines}


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
