"""Each workload's data, sizes, amount of work and allowed error."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ..._runtime.capabilities import Capabilities
from . import workloads

DTYPES = ("float16", "float32", "float64")


def _line(size: int) -> tuple[int, ...]:
    return (size,)


def _square(size: int) -> tuple[int, ...]:
    return size, size


def _oblong(size: int) -> tuple[int, ...]:
    return size, size * 5120 // 5000


@dataclass(frozen=True, kw_only=True)
class Workload:
    name: str
    summary: str
    run: Callable[..., workloads.Results]
    shape: Callable[[int], tuple[int, ...]] = _line
    sizes: tuple[int, ...] = (100, 10_000, 1_000_000, 25_000_000)
    gpu_sizes: tuple[int, ...] = ()
    """Added to the sweep on a discrete GPU, which the others would not fill."""
    dtype: str = "float32"
    sums_everything: bool = False
    """The sum would overflow in float16."""
    inputs: int = 1
    outputs: int = 0
    """Arguments after the inputs, which are only written."""
    values: tuple[float, float] = (0, 100)
    order: Literal["C", "F"] = "C"
    changes_input: bool = False
    has_steps: bool = False
    passes: int | None = 2
    """How many arrays one step must read or write. None for a matrix product."""
    rounding: float | None = None
    """The relative error allowed, in epsilons. None asks for NumPy's bits."""
    takes_root: bool = False


_ALL = (
    Workload(
        name="sqrt",
        summary="sqrt(x)",
        run=workloads.sqrt,
        gpu_sizes=(100_000_000,),
        takes_root=True,
    ),
    Workload(
        name="sqrt-in-place",
        summary="sqrt(x, out=x)",
        run=workloads.sqrt_in_place,
        changes_input=True,
        takes_root=True,
    ),
    Workload(
        name="multiply",
        summary="a * b in Fortran order",
        run=workloads.multiply,
        shape=_square,
        sizes=(10, 100, 1000, 4000),
        dtype="float64",
        inputs=2,
        order="F",
        passes=3,
    ),
    Workload(
        name="copy",
        summary="copyto(b, a)",
        run=workloads.copy,
        shape=_square,
        sizes=(10, 50, 100, 500, 1000, 5000),
        gpu_sizes=(10_000,),
        outputs=1,
    ),
    Workload(
        name="matmul",
        summary="a @ b",
        run=workloads.matmul,
        shape=_square,
        sizes=(64, 256, 1024, 2048),
        gpu_sizes=(4096,),
        inputs=2,
        values=(-1, 1),
        passes=None,
        rounding=256,
    ),
    Workload(
        name="trig",
        summary="sin(a)**2 + cos(a)**2",
        run=workloads.trig,
        sizes=(100, 10_000, 1_000_000, 10_000_000),
        gpu_sizes=(50_000_000,),
        rounding=8,
    ),
    Workload(
        name="jacobi",
        summary="5-point relaxation with its residual, time per step",
        run=workloads.jacobi,
        shape=_oblong,
        sizes=(50, 500, 5000),
        dtype="float64",
        sums_everything=True,
        inputs=2,
        values=(-1, 1),
        changes_input=True,
        has_steps=True,
        passes=3,
        rounding=32,
    ),
    Workload(
        name="smooth",
        summary="9-point average and copy back, time per step",
        run=workloads.smooth,
        shape=_square,
        sizes=(50, 500, 5000),
        outputs=1,
        changes_input=True,
        has_steps=True,
        passes=4,
    ),
    Workload(
        name="sum",
        summary="x.sum()",
        run=workloads.total,
        gpu_sizes=(100_000_000,),
        sums_everything=True,
        passes=1,
        rounding=32,
    ),
)
WORKLOADS = {each.name: each for each in _ALL}


@dataclass(frozen=True)
class Case:
    """A workload at one dtype and size: one row of a report."""

    workload: Workload
    dtype: str
    size: int
    steps: int = 1

    @property
    def shape(self) -> tuple[int, ...]:
        return self.workload.shape(self.size)

    @property
    def elements(self) -> int:
        return math.prod(self.shape)

    @property
    def array_bytes(self) -> int:
        return self.elements * np.dtype(self.dtype).itemsize

    @property
    def work(self) -> tuple[int, str]:
        """The bytes or operations of one step, and the unit of their rate."""
        if self.workload.passes is None:
            return 2 * self.size**3, "GFLOP/s"
        return self.workload.passes * self.array_bytes, "GB/s"

    def __str__(self) -> str:
        return f"{self.workload.name} {self.dtype} {shape_text(self.shape)}"

    def arguments(self) -> list[NDArray[Any]]:
        """Random inputs, the same on every call, then outputs full of NaN."""
        workload, rng = self.workload, np.random.default_rng(0)
        low, high = workload.values
        arrays = []
        for _ in range(workload.inputs):
            values = rng.random(self.elements, np.promote_types(self.dtype, np.float32))
            values *= high - low
            values += low
            values = values.astype(self.dtype, copy=False)
            arrays.append(values.reshape(self.shape, order=workload.order))
        return arrays + [np.full_like(arrays[0], np.nan) for _ in range(workload.outputs)]

    def run(self, xp: Any, arguments: list[Any]) -> workloads.Results:
        steps = {"steps": self.steps} if self.workload.has_steps else {}
        return self.workload.run(xp, *arguments, **steps)

    def tolerance(self, device: Capabilities) -> tuple[float, str]:
        """The largest difference from NumPy that is still right, and its unit."""
        if self.workload.rounding is None:
            rounds_exactly = device.exact_divide_sqrt or self.dtype == "float64"
            # OpenCL allows 3 ULP from the true root, and NumPy is within half of one.
            return (3.5 if self.workload.takes_root and not rounds_exactly else 0.0), "ULP"
        # Long sums are float32 or wider; only the few stored results round to float16.
        computed = np.finfo(np.promote_types(self.dtype, np.float32))
        stored = np.finfo(self.dtype)
        return self.workload.rounding * float(computed.eps) + 4 * float(stored.eps), "relative"


def shape_text(shape: tuple[int, ...]) -> str:
    return f"{shape[0]:,}" if len(shape) == 1 else "x".join(map(str, shape))
