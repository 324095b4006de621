"""Counts launches, builds and transfers."""

from __future__ import annotations

from collections import Counter
from typing import Literal, NamedTuple

RecordKind = Literal["launch", "build", "load", "upload", "download", "note"]


class Record(NamedTuple):
    kind: RecordKind
    """A build compiles source; a load takes a binary from the disk cache."""
    name: str
    size: int = 0
    """Bytes of a transfer; work-items of a launch."""
    seconds: float = 0.0
    """Host time, for the kinds that block."""


active: list[Profile] = []


def record(kind: RecordKind, name: str, size: int = 0, seconds: float = 0.0) -> None:
    for each in active:
        each._records.append(Record(kind, name, size, seconds))


class Profile:
    """What happened, on any device and in any thread, while the `with` block ran."""

    __module__ = "gpuarr"

    def __init__(self) -> None:
        self._records: list[Record] = []

    def __enter__(self) -> Profile:
        active.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        active.remove(self)

    @property
    def launches(self) -> int:
        """Kernels started."""
        return len(self._of("launch"))

    @property
    def builds(self) -> int:
        """Programs compiled from source. Loading one from the disk cache does not count."""
        return len(self._of("build"))

    @property
    def uploads(self) -> int:
        return len(self._of("upload"))

    @property
    def downloads(self) -> int:
        return len(self._of("download"))

    @property
    def bytes_uploaded(self) -> int:
        return sum(each.size for each in self._of("upload"))

    @property
    def bytes_downloaded(self) -> int:
        return sum(each.size for each in self._of("download"))

    def _of(self, kind: RecordKind) -> list[Record]:
        return [each for each in self._records if each.kind == kind]

    def __str__(self) -> str:
        rows = [
            ("launches", self.launches, ""),
            ("builds", self.builds, ""),
            ("uploads", self.uploads, f"{self.bytes_uploaded:,}"),
            ("downloads", self.downloads, f"{self.bytes_downloaded:,}"),
        ]
        lines = [f"{'':<10}{'count':>8}{'bytes':>16}"]
        lines += [f"{name:<10}{count:>8}{size:>16}".rstrip() for name, count, size in rows]
        lines += [f"note: {text}" for text in Counter(each.name for each in self._of("note"))]
        return "\n".join(lines)


def profile() -> Profile:
    """Count the launches, builds and transfers of a `with` block."""
    return Profile()
