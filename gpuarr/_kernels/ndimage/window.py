"""What describes a filter to the kernels; see `cl/ndimage/reducers.cl`."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..types import DType, code

_TYPES = {"b8": "uchar", "f32": "float", "f64": "double"}
_TYPES |= {"i8": "char", "i16": "short", "i32": "int", "i64": "long"}
_TYPES |= {"u8": "uchar", "u16": "ushort", "u32": "uint", "u64": "ulong"}


class Boundary(enum.IntEnum):
    """See `cl/ndimage/boundary.cl`."""

    CONSTANT = 0
    NEAREST = 1
    WRAP = 2
    REFLECT = 3
    MIRROR = 4


class Reducer(enum.IntEnum):
    WEIGHTED_SUM = 0
    EXTREME = 1
    RAISED_EXTREME = 2
    SELECTION = 3


class Window(NamedTuple):
    """A box that slides over an image, and the *taps* within it that are read."""

    shape: tuple[int, ...]
    first: tuple[int, ...]
    """Where in the image the box of the first result starts."""
    taps: NDArray[np.intp]
    """Flat indices into the box, in the order in which they are reduced."""
    boundary: Boundary
    fill: Any
    """The value outside the image, for a constant boundary."""


class Reduction(NamedTuple):
    """What becomes of the values at a window's taps."""

    reducer: Reducer
    working: DType
    """Of the arithmetic: real, and not float16."""
    result: DType
    option: int = 0
    """For a sum, how many taps at the end are in pairs. Otherwise the rank, or 1 for a maximum."""
    weights: NDArray[Any] | None = None
    """For each tap. A pair is added up, the second with `sign`, and takes its first's weight."""
    sign: int = 1
    divisor: int = 1


class Arithmetic(NamedTuple):
    """All that a filter's kernel is compiled for, besides the expression that it reads."""

    reducer: Reducer
    image: DType
    working: DType
    result: DType

    @property
    def value(self) -> DType:
        """Of what is staged and reduced."""
        if self.reducer is Reducer.SELECTION:
            return np.dtype(f"u{max(4, self.working.itemsize)}")
        return self.working

    @property
    def packs(self) -> int:
        return 1 if self.reducer is Reducer.SELECTION else 8

    def defines(self, lanes: int) -> dict[str, object]:
        return {
            "REDUCER": int(self.reducer),
            "IMAGE": code(self.image),
            "WORKING": code(self.working),
            "RESULT": code(self.result),
            "RESULT_IS_BOOL": self.result.kind == "b",
            "VALUE": _TYPES[code(self.value)],
            "KEY_BITS": 8 * self.working.itemsize,
            "KIND": repr(self.working.kind.replace("b", "u")),
            "MAY_CONTRACT": self.working == np.float32,
            "LANES": lanes,
            "PACKS": self.packs,
        }


def table_of(window: Window, how: Reduction, strides: Sequence[int], offset_type: type) -> bytes:
    """The offsets of the taps in memory with these strides, and then the numbers."""
    count = len(window.taps)
    offsets: NDArray[Any] = np.zeros(count + count % 2, offset_type)
    for places, stride in zip(np.unravel_index(window.taps, window.shape), strides, strict=True):
        offsets[:count] += places * stride
    numbers = np.empty(3 if how.weights is None else 3 + count, how.working)
    with np.errstate(all="ignore"):
        numbers[:1], numbers[1:3] = np.asarray(window.fill), np.array([how.sign, how.divisor])
        if how.weights is not None:
            numbers[3:] = how.weights
    return offsets.tobytes() + numbers.tobytes()


def steps_for_a_result(window: Window, how: Reduction) -> int:
    """How many times a result reads a tap, at most."""
    passes = 8 * how.working.itemsize if how.reducer is Reducer.SELECTION else 1
    return max(1, len(window.taps)) * passes
