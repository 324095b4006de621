"""Linear maps that are known only by what they do to a vector."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..._core.array import Array
from ..._core.operations import as_array
from ..._kernels.types import DType
from ..._numpy.creation.arrays import zeros
from ..._numpy.manipulation.joining import concat
from . import parsing
from .base import Sparse, is_scalar, wrapped

Map = Callable[[Array], Any]


class LinearOperator:
    """`LinearOperator(shape, matvec, rmatvec=None, matmat=None, dtype=None, rmatmat=None)`.

    The functions are given device arrays. A subclass defines `_matvec` or `_matmat` instead, and
    perhaps `_rmatvec`, `_rmatmat` or `_adjoint`. Operators can be added, scaled and multiplied.
    """

    ndim = 2
    shape: tuple[int, int]
    dtype: DType | None
    __array_ufunc__ = None  # NumPy's operators then leave the work to ours.

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        return super().__new__(_FromFunctions if cls is LinearOperator else cls)

    def __init__(self, dtype: DTypeLike | None, shape: Any) -> None:
        if len(shape) != 2:
            raise ValueError(f"invalid shape {shape!r} (must be 2-d)")
        self.shape = parsing.checked_shape(shape)
        self.dtype = None if dtype is None else np.dtype(dtype)

    def _init_dtype(self) -> None:
        if self.dtype is None:
            try:
                self.dtype = self.matvec(zeros(self.shape[1], np.int8)).dtype
            except OverflowError:  # The function uses a Python integer that int8 cannot hold.
                self.dtype = np.dtype(int)

    def _defines(self, name: str) -> bool:
        return getattr(type(self), name) is not getattr(LinearOperator, name)

    def _matvec(self, x: Array) -> Any:
        if not self._defines("_matmat"):
            raise NotImplementedError(f"{type(self).__name__} must define _matvec or _matmat.")
        return self.matmat(x.reshape(-1, 1))

    def _matmat(self, X: Array) -> Any:
        return concat([self.matvec(column[:, None]) for column in X.T], axis=1)

    def _rmatvec(self, x: Array) -> Any:
        if self._defines("_adjoint"):
            return self.H.matvec(x)
        if self._defines("_rmatmat"):
            return self._rmatmat(x.reshape(-1, 1))
        raise NotImplementedError("rmatvec is not defined")

    def _rmatmat(self, X: Array) -> Any:
        if self._defines("_adjoint"):
            return self.H.matmat(X)
        return concat([self.rmatvec(column[:, None]) for column in X.T], axis=1)

    def _adjoint(self) -> LinearOperator:
        shape = self.shape[::-1]
        return _FromFunctions(
            shape, self.rmatvec, self.matvec, self.rmatmat, self.dtype, self.matmat, probes=False
        )

    def _transpose(self) -> LinearOperator:
        return _derived(
            self.shape[::-1],
            self.dtype,
            lambda x: self.H.dot(x.conj()).conj(),
            lambda x: self.dot(x.conj()).conj(),
        )

    def matvec(self, x: Any) -> Array:
        """The product with a vector or a single column."""
        return _on_vector(self._matvec, self.shape, as_array(x))

    def rmatvec(self, x: Any) -> Array:
        """The adjoint's product with a vector or a single column."""
        return _on_vector(self._rmatvec, self.shape[::-1], as_array(x))

    def matmat(self, X: Any) -> Array:
        """The product with a dense matrix."""
        return _on_matrix(self._matmat, self.shape, as_array(X))

    def rmatmat(self, X: Any) -> Array:
        """The adjoint's product with a dense matrix."""
        return _on_matrix(self._rmatmat, self.shape[::-1], as_array(X))

    def adjoint(self) -> LinearOperator:
        """The conjugate transpose. Also `H`."""
        return self._adjoint()

    def transpose(self) -> LinearOperator:
        """The transpose. Also `T`."""
        return self._transpose()

    H = property(adjoint, doc="See `adjoint`.")
    T = property(transpose, doc="See `transpose`.")

    def dot(self, x: Any) -> Any:
        """The product with a scalar, a vector, a matrix or another operator."""
        if is_scalar(x):
            dtype = _common(self.dtype, x.dtype if isinstance(x, Array) else x)
            return _derived(
                self.shape,
                dtype,
                lambda v: x * self.dot(v),
                lambda v: x.conjugate() * self.H.dot(v),
            )
        if isinstance(x, LinearOperator | Sparse):
            right = aslinearoperator(x)
            if self.shape[1] != right.shape[0]:
                raise ValueError(f"cannot multiply {self} and {right}: shape mismatch")
            return _derived(
                (self.shape[0], right.shape[1]),
                _common(self.dtype, right.dtype),
                lambda v: self.dot(right.dot(v)),
                lambda v: right.H.dot(self.H.dot(v)),
            )
        x = as_array(x)
        return self.matvec(x) if x.shape[1:] in ((), (1,)) else self.matmat(x)

    def __mul__(self, x: Any) -> Any:
        return self.dot(x)

    def __rmul__(self, x: Any) -> Any:
        if is_scalar(x):
            return self.dot(x)
        return (
            aslinearoperator(x).dot(self) if isinstance(x, Sparse) else self.T.dot(as_array(x).T).T
        )

    def __matmul__(self, x: Any) -> Any:
        return self.dot(_not_scalar(x))

    def __rmatmul__(self, x: Any) -> Any:
        return self.__rmul__(_not_scalar(x))

    __call__ = __matmul__

    def __truediv__(self, x: Any) -> Any:
        if not is_scalar(x):
            raise ValueError("Can only divide a linear operator by a scalar.")
        return self.dot(1.0 / x)

    def __neg__(self) -> Any:
        return self.dot(-1)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, LinearOperator):
            return NotImplemented
        if self.shape != other.shape:
            raise ValueError(f"cannot add {self} and {other}: shape mismatch")
        return _derived(
            self.shape,
            _common(self.dtype, other.dtype),
            lambda v: self.dot(v) + other.dot(v),
            lambda v: self.H.dot(v) + other.H.dot(v),
        )

    def __sub__(self, other: Any) -> Any:
        return self.__add__(-other)

    def __pow__(self, exponent: int) -> LinearOperator:
        if self.shape[0] != self.shape[1] or operator.index(exponent) < 0:
            raise ValueError(f"A power needs a square operator and an exponent from 0: {self}")

        def repeated(step: LinearOperator, v: Array) -> Array:
            for _ in range(exponent):
                v = step.dot(v)
            return v.copy()

        return _derived(
            self.shape, self.dtype, lambda v: repeated(self, v), lambda v: repeated(self.H, v)
        )

    def __repr__(self) -> str:
        return f"<{self.shape[0]}x{self.shape[1]} LinearOperator with dtype={self.dtype}>"


def _on_vector(function: Map, shape: tuple[int, ...], x: Array) -> Array:
    if x.shape not in ((shape[1],), (shape[1], 1)):
        raise ValueError(f"dimension mismatch: an operator of shape {shape}, and {x.shape}")
    return as_array(function(x)).reshape(shape[0], *x.shape[1:])


def _on_matrix(function: Map, shape: tuple[int, ...], x: Array) -> Array:
    if x.ndim != 2 or x.shape[0] != shape[1]:
        raise ValueError(f"dimension mismatch: an operator of shape {shape}, and {x.shape}")
    return as_array(function(x))


def _not_scalar(x: Any) -> Any:
    if is_scalar(x):
        raise ValueError("Scalar operands are not allowed, use '*' instead")
    return x


def _common(*kinds: Any) -> DType | None:
    known = [each for each in kinds if each is not None]
    return np.result_type(*known) if known else None


class _FromFunctions(LinearOperator):
    def __init__(
        self,
        shape: Any,
        matvec: Map | None,
        rmatvec: Map | None = None,
        matmat: Map | None = None,
        dtype: DTypeLike | None = None,
        rmatmat: Map | None = None,
        *,
        probes: bool = True,
    ) -> None:
        super().__init__(dtype, shape)
        # Each hides the method that would work it out from the others.
        given = {"_matvec": matvec, "_rmatvec": rmatvec, "_matmat": matmat, "_rmatmat": rmatmat}
        vars(self).update({name: each for name, each in given.items() if each is not None})
        if probes:
            self._init_dtype()

    def _defines(self, name: str) -> bool:
        return name in vars(self)


def _derived(shape: Any, dtype: DType | None, forward: Map, backward: Map) -> LinearOperator:
    """Both functions take vectors and matrices alike. `backward` applies the adjoint."""
    return _FromFunctions(shape, forward, backward, forward, dtype, backward, probes=False)


class MatrixOperator(LinearOperator):
    """A dense or sparse matrix. A product with it runs no code of the user's."""

    def __init__(self, matrix: Array | Sparse) -> None:
        super().__init__(matrix.dtype, matrix.shape)
        self.A = matrix

    def _matmat(self, X: Array) -> Any:
        return self.A @ X

    def _matvec(self, x: Array) -> Any:
        return self.A @ x

    def _adjoint(self) -> LinearOperator:
        return MatrixOperator(self.A.T.conj() if self.A.dtype.kind == "c" else self.A.T)

    def _transpose(self) -> LinearOperator:
        return MatrixOperator(self.A.T)


def aslinearoperator(A: Any) -> LinearOperator:
    """An operator for a dense or sparse matrix, or for an object with `shape` and `matvec`."""
    if isinstance(A, LinearOperator):
        return A
    if isinstance(A, Sparse):
        return MatrixOperator(A)
    if parsing.is_scipys(A):
        return MatrixOperator(wrapped(parsing.from_scipy(A, None), False))
    if isinstance(A, Array | np.ndarray):
        if A.ndim > 2:
            raise ValueError(f"An operator needs a matrix, not {A.ndim} dimensions.")
        return MatrixOperator(as_array(A if A.ndim == 2 else A.reshape(1, -1)))
    if not (hasattr(A, "shape") and hasattr(A, "matvec")):
        raise TypeError(
            f"A {type(A).__name__} is not a linear operator. Pass an array, a sparse matrix, "
            "or an object with `shape` and `matvec`."
        )
    names = "rmatvec", "matmat", "dtype", "rmatmat"
    return _FromFunctions(A.shape, A.matvec, *(getattr(A, name, None) for name in names))
