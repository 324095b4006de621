"""`poly1d` and the `poly*` functions. Coefficients are in a vector, the highest power's first."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ..._core import dtypes, host
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.operations import as_array, as_arrays, common_context
from ..creation.arrays import array, asarray, zeros, zeros_like
from ..creation.diagonals import eye
from ..creation.ranges import arange
from ..indexing.selection import flatnonzero, where
from ..linalg.eigen import eigvals
from ..linalg.square import solve
from ..manipulation.joining import concat
from ..manipulation.rearranging import roll, sliding_window_view
from ..math.convolution import convolve
from ..sorting.sort import sort

_NEGLIGIBLE_REMAINDER = 1e-8
_QUOTIENT_BLOCK = 512
"""The coefficients that one triangular solve finds. Its matrix grows with their square."""


def polyval(p: Any, x: Any) -> Any:
    """The polynomial's values at `x`, by Horner's rule in one fused expression."""
    p = _unwrapped(p)
    if isinstance(x, poly1d):
        result = poly1d(0)
    else:
        x = asarray(x, device=common_context([p, x]).device)
        result = zeros_like(x)  # type: ignore[assignment]
    for coefficient in terms_of(p):
        result = result * x + coefficient
    return result


def terms_of(coefficients: Any) -> list[Any]:
    """The items along the first axis, in a form that costs no launch and no transfer to use."""
    if isinstance(coefficients, Array):
        return [coefficients[n, ...] for n in range(len(coefficients))]
    return list(host.as_numpy(coefficients))


def poly(seq_of_zeros: Any) -> Any:
    """The coefficients of the polynomial with these roots, or of a matrix's characteristic one."""
    (given,) = _vectors(seq_of_zeros)
    if given.ndim == 2 and given.shape[0] == given.shape[1] != 0:
        given = eigvals(given)
    elif given.ndim != 1:
        raise ValueError("input must be 1d or non-empty square 2d array.")
    if not given.size:
        return 1.0
    dtype = dtypes.chosen(None, np.mintypecode(given.dtype.char), context_of(given))
    given = given.astype(dtype, copy=False)
    result = eye(1, len(given) + 1, dtype=dtype, device=given.device)[0]
    for root in terms_of(given):  # The zeros at the end leave room for each factor.
        result = result - root * roll(result, 1)
    if dtype.kind == "c" and (sort(given) == sort(given.conj())).all():
        return result.real.copy()
    return result


def roots(p: Any) -> Array:
    """The roots, as eigenvalues of the companion matrix. They are complex only if one is."""
    (coefficients,) = _vectors(p)
    if coefficients.ndim != 1:
        raise ValueError("Input must be a rank-1 array.")
    places = flatnonzero(coefficients).tolist()
    with coefficients.device:
        at_zero = len(coefficients) - 1 - places[-1] if places else 0
        if len(places) < 2:
            return zeros(at_zero)
        kept = coefficients[places[0] : places[-1] + 1] + 0.0
        companion = eye(len(kept) - 1, k=-1, dtype=kept.dtype)
        companion[0] = -kept[1:] / kept[0]
        found = eigvals(companion)
        if kept.dtype.kind != "c" and not found.imag.any():
            found = found.real
        return concat([found, zeros(at_zero, found.dtype)])


def polyadd(a1: Any, a2: Any) -> Any:
    """The sum of two polynomials."""
    return _like_operands(operator.add(*_aligned(a1, a2)), a1, a2)


def polysub(a1: Any, a2: Any) -> Any:
    """The difference of two polynomials."""
    return _like_operands(operator.sub(*_aligned(a1, a2)), a1, a2)


def polymul(a1: Any, a2: Any) -> Any:
    """The product of two polynomials."""
    first, second = map(_trimmed, _vectors(a1, a2))
    return _like_operands(convolve(first, second), a1, a2)


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    """The quotient and the remainder of two polynomials."""
    dividend, divisor = (each + 0.0 for each in _vectors(u, v))
    if not (dividend.size and divisor.size):
        raise IndexError("polydiv needs at least one coefficient of each polynomial")
    dtype = np.result_type(dividend.dtype, divisor.dtype)
    length = max(len(dividend) - len(divisor) + 1, 0)
    quotient = zeros(max(length, 1), dtype, device=dividend.device)
    rest = dividend.astype(dtype)
    for start in range(0, length, _QUOTIENT_BLOCK):
        block = slice(start, min(start + _QUOTIENT_BLOCK, length))
        quotient[block] = _quotient(rest[block], divisor)
        rest[start : block.stop + len(divisor) - 1] -= convolve(quotient[block], divisor)
    remainder = _trimmed(rest[length:], _NEGLIGIBLE_REMAINDER)
    return _like_operands(quotient, u, v), _like_operands(remainder, u, v)


def _quotient(leading: Array, divisor: Array) -> Array:
    """Long division is back substitution in a triangle that has the divisor in each row."""
    length, dtype = len(leading), np.result_type(leading.dtype, divisor.dtype, np.float32)
    band = zeros(2 * length - 1, dtype, device=leading.device)
    band[length - 1 :][: len(divisor)] = divisor[:length]
    band[length - 1] = where(divisor[0] == 0, np.nan, divisor[0])  # Division by 0 does not raise.
    return solve(sliding_window_view(band, length)[::-1], leading[::-1].astype(dtype))[::-1]


def polyder(p: Any, m: int = 1) -> Any:
    """The derivative of order `m`."""
    if (m := int(m)) < 0:
        raise ValueError("Order of derivative must be positive (see polyint)")
    result = as_array(_unwrapped(p))
    for _ in range(m):
        result = result[:-1] * arange(len(result) - 1, 0, -1, device=result.device)
    return _like_operands(result, p)


def polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    """The antiderivative of order `m`, with the constants of integration `k`."""
    if (m := int(m)) < 0:
        raise ValueError("Order of integral must be positive (see polyder)")
    result = as_array(_unwrapped(p))
    with result.device:
        constants = zeros(m) if k is None else array(k, ndmin=1)
        if len(constants) == 1 and m > 1:
            constants = constants + zeros(m)
        if len(constants) < m:
            raise ValueError("k must be a scalar or a rank-1 array of length 1 or >m.")
        for n in range(m):
            result = concat([result / arange(len(result), 0, -1), constants[n : n + 1]])
    return _like_operands(result, p)


class poly1d:
    """A polynomial to call and to compute with, from coefficients or, with `r`, from roots."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, c_or_r: Any, r: bool = False, variable: str | None = None) -> None:
        if isinstance(c_or_r, poly1d):
            c_or_r, variable, r = c_or_r.coeffs, variable or c_or_r.variable, False
        (coefficients,) = _vectors(poly(c_or_r) if r else c_or_r)
        self._coeffs = _trimmed(coefficients)
        self._variable = variable or "x"

    @property
    def coeffs(self) -> Array:
        """The coefficients, from the highest power down."""
        return self._coeffs

    @coeffs.setter
    def coeffs(self, value: Array) -> None:
        if value is not self._coeffs:  # `p.coeffs += 1` assigns the array that it has changed.
            raise AttributeError("Cannot set attribute")

    c = coef = coefficients = coeffs

    @property
    def order(self) -> int:
        """The degree."""
        return len(self._coeffs) - 1

    o = order

    @property
    def roots(self) -> Array:
        """See `gpuarr.roots`."""
        return roots(self._coeffs)

    r = roots

    @property
    def variable(self) -> str:
        """The name of the variable, for printing."""
        return self._variable

    def deriv(self, m: int = 1) -> poly1d:
        """See `gpuarr.polyder`."""
        return poly1d(polyder(self._coeffs, m))

    def integ(self, m: int = 1, k: Any = 0) -> poly1d:
        """See `gpuarr.polyint`."""
        return poly1d(polyint(self._coeffs, m, k))

    def __call__(self, val: Any) -> Any:
        return polyval(self._coeffs, val)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self._coeffs.__array__(dtype, copy)

    def __repr__(self) -> str:
        return repr(np.poly1d(self._coeffs.to_numpy()))

    def __str__(self) -> str:
        return str(np.poly1d(self._coeffs.to_numpy(), variable=self._variable))

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[Array]:
        return iter(self._coeffs)

    def __getitem__(self, power: int) -> Array:
        if 0 <= power <= self.order:
            return self._coeffs[self.order - power]
        return zeros_like(self._coeffs, shape=())[()]

    def __setitem__(self, power: int, value: Any) -> None:
        if power < 0:
            raise ValueError("Does not support negative powers.")
        if power > self.order:
            self._coeffs = _padded(self._coeffs, power + 1)
        self._coeffs[self.order - power] = value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, poly1d):
            return NotImplemented
        return self.order == other.order and bool((self._coeffs == other.coeffs).all())

    def __neg__(self) -> poly1d:
        return poly1d(-self._coeffs)

    def __pos__(self) -> poly1d:
        return self

    def __add__(self, other: Any) -> Any:
        return polyadd(self, other)

    def __sub__(self, other: Any) -> Any:
        return polysub(self, other)

    def __rsub__(self, other: Any) -> Any:
        return polysub(other, self)

    def __mul__(self, other: Any) -> Any:
        return poly1d(self._coeffs * other) if _is_number(other) else polymul(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        if _is_number(other):
            return poly1d(self._coeffs / other)
        return polydiv(self, poly1d(other))

    def __rtruediv__(self, other: Any) -> Any:
        if _is_number(other):
            return poly1d(other / self._coeffs)
        return polydiv(poly1d(other), self)

    def __pow__(self, exponent: Any) -> Any:
        if not _is_number(exponent) or int(exponent) != exponent or exponent < 0:
            raise ValueError("Power to non-negative integers only.")
        result = poly1d(asarray([1], device=self._coeffs.device))
        for _ in range(int(exponent)):
            result = polymul(self, result)
        return result


def _is_number(value: Any) -> bool:
    return not isinstance(value, poly1d) and not np.ndim(value)


def _unwrapped(value: Any) -> Any:
    return value.coeffs if isinstance(value, poly1d | np.poly1d) else value


def _like_operands(coefficients: Array, *operands: Any) -> Any:
    is_wrapped = any(isinstance(each, poly1d | np.poly1d) for each in operands)
    return poly1d(coefficients) if is_wrapped else coefficients


def _vectors(*values: Any) -> list[Array]:
    return [each if each.ndim else each[None] for each in as_arrays(*map(_unwrapped, values))]


def _aligned(first: Any, second: Any) -> list[Array]:
    """Both polynomials, with as many coefficients as the longer has."""
    both = _vectors(first, second)
    return [_padded(each, max(map(len, both))) for each in both]


def _padded(coefficients: Array, length: int) -> Array:
    if length == len(coefficients):
        return coefficients
    return concat([zeros_like(coefficients, shape=length - len(coefficients)), coefficients])


def _trimmed(coefficients: Array, negligible: float = 0) -> Array:
    """Without leading zeros, but with at least one coefficient. Its length is read on the host."""
    if coefficients.ndim > 1:
        raise ValueError("Polynomial must be 1d only.")
    if not coefficients.size:
        return zeros_like(coefficients, shape=1)
    counts = ~(abs(host.snapshot(coefficients) + 0.0) <= negligible)
    return coefficients[counts.argmax() if counts.any() else -1 :]
