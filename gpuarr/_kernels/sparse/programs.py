"""Builds the programs in `cl/sparse`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..types import DType
from ..variant import with_largest_group

if TYPE_CHECKING:
    from ..._runtime.context import Context
    from ..._runtime.programs import Kernel

_SCALARS = {
    "i": {1: "char", 2: "short", 4: "int", 8: "long"},
    "f": {4: "float", 8: "double"},
    "c": {8: "float2", 16: "double2"},
}


def spelled(dtype: DType) -> str:
    if dtype.kind in "bu":
        return "u" + _SCALARS["i"][dtype.itemsize]
    return _SCALARS[dtype.kind][dtype.itemsize]


def value_defines(entry: DType, value: DType) -> dict[str, object]:
    """See `cl/sparse/values.cl`."""
    if value.kind in "fc":
        part = np.finfo(value).dtype
    else:
        value = value if value.kind == "b" else np.dtype(f"u{value.itemsize}")
        part = np.promote_types(value, np.uint32)
    return {
        "ENTRY": spelled(entry),
        "VALUE": spelled(value),
        "PART": spelled(part),
        "IS_BOOL": value.kind == "b",
        "IS_COMPLEX": value.kind == "c",
        "HAS_COMPLEX_ENTRIES": entry.kind == "c",
    }


def build(context: Context, name: str, file: str, defines: dict[str, object]) -> tuple[Kernel, int]:
    """The kernel and its group size."""
    files = [f"sparse/{file}.cl"]
    return with_largest_group(
        context,
        lambda size: context.kernel(f"sparse_{name}", files, {**defines, "GROUP_SIZE": size}),
    )


def launch(kernel: Kernel, group_size: int, groups: int, *arguments: object) -> None:
    kernel.launch((groups * group_size,), (group_size,), arguments)
