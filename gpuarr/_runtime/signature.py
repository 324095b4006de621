"""What a user's kernel takes, and OpenCL C's types as dtypes. Touches no driver."""

from __future__ import annotations

import re
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

SCALAR_TYPES: dict[str, np.dtype[Any]] = {
    "char": np.dtype(np.int8),
    "uchar": np.dtype(np.uint8),
    "short": np.dtype(np.int16),
    "ushort": np.dtype(np.uint16),
    "int": np.dtype(np.int32),
    "uint": np.dtype(np.uint32),
    "long": np.dtype(np.int64),
    "ulong": np.dtype(np.uint64),
    "half": np.dtype(np.float16),
    "float": np.dtype(np.float32),
    "double": np.dtype(np.float64),
}
_NAMES = {dtype: name for name, dtype in SCALAR_TYPES.items()} | {
    np.dtype(np.bool_): "uchar",
    np.dtype(np.complex64): "float2",
    np.dtype(np.complex128): "double2",
}

Space: TypeAlias = Literal["global", "constant", "local", "value", "image"]


class Parameter(NamedTuple):
    name: str
    space: Space
    """Where a pointer points. `image` stands for samplers too."""
    is_const: bool
    declared: str
    """The type as the user wrote it; for a pointer, the type pointed at."""
    scalar: str
    """The key in `SCALAR_TYPES` of that type or of its components. Empty for a struct or void."""
    width: int
    """The number of components."""
    size: int
    """The bytes of a struct that is passed by value."""

    def __str__(self) -> str:
        if self.space in ("value", "image"):
            return f"{self.declared} {self.name}"
        const = "const " * (self.is_const and self.space != "constant")
        return f"__{self.space} {const}{self.declared} *{self.name}"


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    required_group: tuple[int, ...]
    """From the attribute `reqd_work_group_size`; empty without it."""


def c_name(dtype: np.dtype[Any]) -> str:
    if dtype not in _NAMES:
        raise TypeError(f"OpenCL C has no type for the dtype {dtype}.")
    return _NAMES[dtype]


def built_in_type(name: str) -> tuple[str, int] | None:
    """`float4` is ("float", 4)."""
    parts = re.fullmatch(r"([a-z]+)(2|3|4|8|16)?", name)
    return (parts[1], int(parts[2] or 1)) if parts and parts[1] in SCALAR_TYPES else None
