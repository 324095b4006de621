"""What the solvers share: their checked arguments, and when they wait for the device.

The decision to stop is made on the device, and from then on a step leaves the solution as it is.
The host can therefore run several steps before it asks, and still return the iterate at which
SciPy would have stopped.
"""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import common_context
from ..._numpy.creation.arrays import asarray, zeros_like
from ..._numpy.linalg.norms import sum_of_squares
from .base import Sparse, entries_of
from .operators import LinearOperator, MatrixOperator, aslinearoperator
from .patterns import Compressed

_LONGEST_BATCH = 16
_SHARE_OF_IDLE_STEPS = 16
"""Beyond a batch that is as cheap as a wait, at most one step in this many is run in vain."""
_GPU_WAIT, _CPU_WAIT = 1 << 22, 1 << 15
"""The number of a matrix's entries whose product takes about as long as a wait."""
_SHORT_BATCH = 8


def inner(a: Array, b: Array) -> Array:
    """`vdot`, as a reduction that fuses with its operands."""
    return ((a.conj() if a.dtype.kind == "c" else a) * b).sum()


def squared_norm(x: Array) -> Array:
    return sum_of_squares(x, (0,))


class System:
    """`A @ x = b`, with the preconditioner `M`. All vectors have the dtype of `b`."""

    def __init__(
        self,
        name: str,
        A: Any,
        b: Any,
        M: Any,
        rtol: float,
        atol: Any,
        maxiter: int | None,
        callback: object,
    ) -> None:
        if atol is None or isinstance(atol, str) or atol < 0:
            raise ValueError(f"{name}: atol must be a real number from 0, not {atol!r}")
        context = common_context([A.data if isinstance(A, Sparse) else A, b])
        self._device = context.device
        with self._device:  # Matrices from the host go there.
            self._operator = aslinearoperator(A)
            if M is None and hasattr(A, "psolve"):
                M = SimpleNamespace(shape=A.shape, matvec=A.psolve, dtype=A.dtype)
            self._preconditioner = None if M is None else aslinearoperator(M)
        shape = self._operator.shape
        if shape[0] != shape[1]:
            raise ValueError(f"{name}: expected a square matrix, but got shape {shape}")
        if self._preconditioner is not None and self._preconditioner.shape != shape:
            raise ValueError(f"{name}: A has shape {shape}, and M {self._preconditioner.shape}")

        b = self._vector("b", b)
        of_matrix = self._operator.dtype or self._operator.matvec(b).dtype
        floats = [each if each.char in "fdFD" else float for each in (of_matrix, b.dtype)]
        self.dtype = dtypes.chosen(None, np.result_type(*floats), context)
        self.b = b.astype(self.dtype, copy=False)
        self.b_norm = float(squared_norm(self.b)) ** 0.5
        self.tolerance = max(float(atol), float(rtol) * self.b_norm)
        self.maxiter = 10 * shape[0] if maxiter is None else maxiter

        operators = [each for each in (self._operator, self._preconditioner) if each is not None]
        matrices = [each.A for each in operators if type(each) is MatrixOperator]
        self.is_watched = callback is not None or len(matrices) < len(operators)
        """Whether any of the user's code runs in a step."""
        work = 1 + shape[0] + sum(each.size for each in matrices)
        wait = _CPU_WAIT if context.capabilities.kind == "CPU" else _GPU_WAIT
        self._cheap_batch = min(max(wait // work, 1), _SHORT_BATCH)

    def _vector(self, name: str, given: Any) -> Array:
        vector, shape = asarray(given, device=self._device), self._operator.shape
        if vector.shape not in ((shape[0],), (shape[0], 1)):
            raise ValueError(f"shapes of A {shape} and {name} {vector.shape} are incompatible")
        return vector.reshape(-1)

    @property
    def is_preconditioned(self) -> bool:
        return self._preconditioner is not None

    @property
    def squared_tolerance(self) -> Any:
        """A squared norm is below it when the norm is below the tolerance, or has underflowed."""
        real = np.finfo(self.dtype)
        has_denormals = context_of(self.b).capabilities.has_denormals
        least = real.smallest_subnormal if has_denormals else real.smallest_normal
        with np.errstate(over="ignore", under="ignore"):
            return max(real.dtype.type(self.tolerance) ** 2, least * (self.tolerance > 0))

    def start(self, x0: Any) -> tuple[Array, Array]:
        """The first guess and its residual, in arrays that nothing else holds."""
        if x0 is None:
            return zeros_like(self.b), self.b.copy()
        if isinstance(x0, str):
            if x0 != "Mb":
                raise ValueError(f"x0 must be a vector or 'Mb', not {x0!r}")
            x = self.precondition(self.b.copy()).copy()
        else:
            x = self._vector("x0", x0).astype(self.dtype)
        return x, self.b - self.multiply(x)

    def multiply(self, x: Array) -> Array:
        return self._applied(self._operator, x)

    def precondition(self, x: Array) -> Array:
        return x if self._preconditioner is None else self._applied(self._preconditioner, x)

    def _applied(self, operator: LinearOperator, x: Array) -> Array:
        if type(operator) is MatrixOperator:
            y: Array = operator.A @ x
            return y if y.dtype == self.dtype else y.astype(self.dtype, casting="same_kind")
        # A user's function may return the same array each time. The copy shares its memory.
        return operator.matvec(x).astype(self.dtype, casting="same_kind")

    def sparse_rows(self) -> tuple[Compressed, Array] | None:
        """Those of `A`, if it is a sparse matrix that has entries."""
        matrix = self._operator.A if type(self._operator) is MatrixOperator else None
        entries = entries_of(matrix) if isinstance(matrix, Sparse) and matrix.nnz else None
        return None if entries is None else entries.rows()

    def batch(self, done: int) -> int:
        """After that many steps, how many may follow before the next wait.

        Steps after the last change nothing, but they take time, and a user's function would see
        them. So with a callback, or an operator that is not a matrix, each step waits.
        """
        if self.is_watched:
            return 1
        return min(max(self._cheap_batch, done // _SHARE_OF_IDLE_STEPS), _LONGEST_BATCH)
