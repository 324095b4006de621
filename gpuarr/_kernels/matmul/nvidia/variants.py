"""The tensor-core kernels, and which of them suits a compute capability."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

import numpy as np

from ...._runtime.errors import BuildError
from ...types import DType, ceil_div, code
from ..product import Precision

Format = Literal["float16", "tf32", "split", "float64"]
"""What the tensor cores multiply."""


class Shape(NamedTuple):
    batch: int
    m: int
    n: int
    k: int
    repeats_a: bool
    """Every product of the stack has the same `a`."""
    repeats_b: bool


class Variant(NamedTuple):
    """One build of the kernels in `cl/matmul/nvidia`."""

    format: Format
    instruction: Literal["wgmma", "mma", "mma.m8n8k4"]
    tile: tuple[int, int]
    """The rows and columns of `c` that a group computes."""
    warp_tile: tuple[int, int]
    step_depth: int
    stages: int

    @property
    def dtype(self) -> DType:
        return np.dtype("float32" if self.format in ("tf32", "split") else self.format)

    @property
    def is_packed(self) -> bool:
        return self.format != "float64"

    @property
    def group_size(self) -> int:
        return 32 * (self.tile[0] // self.warp_tile[0]) * (self.tile[1] // self.warp_tile[1])

    @property
    def row_bytes(self) -> int:
        """The size of one step of one row, in local memory and in the scratch buffer."""
        return self.step_depth * {"float16": 2, "tf32": 4, "split": 6, "float64": 8}[self.format]

    @property
    def defines(self) -> dict[str, object]:
        return {
            "DTYPE": code(self.dtype),
            "FLOAT16": self.format == "float16",
            "TF32": self.format == "tf32",
            "SPLIT": self.format == "split",
            "WIDE_MMA": self.instruction != "mma.m8n8k4",
            "TILE_ROWS": self.tile[0],
            "TILE_COLUMNS": self.tile[1],
            "WARP_ROWS": self.warp_tile[0],
            "WARP_COLUMNS": self.warp_tile[1],
            "GROUP_SIZE": self.group_size,
            "STEP_DEPTH": self.step_depth,
            "STAGES": self.stages,
        }

    def count_tiles(self, shape: Shape) -> int:
        return shape.batch * ceil_div(shape.m, self.tile[0]) * ceil_div(shape.n, self.tile[1])


# These keep to the 48 KB of local memory that every card reports.
_ANY_CARD = (
    Variant("float16", "mma", (128, 128), (64, 64), step_depth=32, stages=3),
    Variant("tf32", "mma", (128, 128), (64, 64), step_depth=16, stages=3),
)
# Only these two have tensor cores that outrun their ordinary units in float64 and in "split".
_BY_CAPABILITY = {
    (8, 0): (
        *_ANY_CARD,
        Variant("split", "mma", (128, 128), (64, 32), step_depth=16, stages=4),
        Variant("float64", "mma.m8n8k4", (128, 64), (64, 32), step_depth=16, stages=3),
    ),
    (9, 0): (
        Variant("float16", "wgmma", (128, 256), (16, 256), step_depth=64, stages=4),
        Variant("tf32", "wgmma", (128, 256), (16, 256), step_depth=32, stages=4),
        Variant("split", "wgmma", (128, 128), (16, 128), step_depth=32, stages=4),
        Variant("float64", "mma", (128, 64), (64, 32), step_depth=16, stages=4),
    ),
}


def choose(
    capability: tuple[int, int] | None, dtype: DType, precision: Precision
) -> Variant | None:
    if capability is None or capability < (8, 0):
        return None
    wanted = precision if dtype == "float32" else dtype.name
    offered = _BY_CAPABILITY.get(capability, _ANY_CARD)
    return next((variant for variant in offered if variant.format == wanted), None)


def pays(variant: Variant, shape: Shape, compute_units: int) -> bool:
    """Whether the variant is likely to beat the portable kernels."""
    sizes = shape.m, shape.n, shape.k
    return min(sizes) >= 128 and max(sizes) < 2**30


def enable_wgmma(binary: bytes) -> bytes:
    """Retarget a program, which NVIDIA's driver gives as PTX text, and uncomment its `wgmma`."""
    retargeted, count = re.subn(rb"(?m)^(\.target\s+sm_90)a?\b", rb"\1a", binary)
    if count != 1 or b"//sm_90a " not in binary:
        raise BuildError("The compiler's output is not the expected PTX for sm_90.")
    return retargeted.replace(b"//sm_90a ", b"")
