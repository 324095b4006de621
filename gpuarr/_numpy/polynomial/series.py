"""What the six bases of `gpuarr.polynomial` share.

Evaluation and fitting, whose work grows with the points, run on the device. Algebra on the few
coefficients is NumPy's.
"""

from __future__ import annotations

import functools
import operator
import pkgutil
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.polynomial.polyutils import mapparms

from ..._core import host
from ..._core.array import Array
from ..._core.operations import as_array, as_arrays, common_context
from ..creation.arrays import asarray, empty, zeros_like
from ..creation.ranges import linspace
from ..io.on_host import call_on_host, downloaded, uploaded
from ..manipulation.joining import atleast_1d
from ..manipulation.shapes import moveaxis
from .fitting import fit_terms
from .polynomials import terms_of


def from_numpy(function: Callable[..., Any]) -> Callable[..., Any]:
    """NumPy's function of coefficients, for ours. It runs on the host."""

    @functools.wraps(function)
    def with_transfers(*arguments: Any, **options: Any) -> Any:
        device = common_context([*arguments, *options.values()]).device
        return uploaded(call_on_host(function, *arguments, **options), device)

    with_transfers.__module__ = __name__  # So that it is not taken for NumPy's.
    return with_transfers


class Basis:
    """The polynomials that start with 1 and `first(x)`, and go on with `recurrence`.

    `recurrence(n, x, last, before)` is that of degree `n`, given the two below it. `clenshaw` is
    NumPy's function that sums a series.
    """

    def __init__(
        self,
        clenshaw: Callable[..., Any],
        first: Callable[[Array], Array],
        recurrence: Callable[[int, Array, Array, Array], Array],
    ) -> None:
        self._clenshaw, self._first, self._recurrence = clenshaw, first, recurrence

    def __reduce__(self) -> tuple[Any, ...]:
        """Its methods are public functions, so a pickle finds it in the module of its basis."""
        module = self._clenshaw.__module__.replace("numpy", "gpuarr")
        return pkgutil.resolve_name, (f"{module}:_basis",)

    def val(self, x: Any, c: Any, tensor: bool = True) -> Any:
        """The series with coefficients `c`, lowest degree first, at `x`."""
        if isinstance(x, np.polynomial._polybase.ABCPolyBase):  # A composition.
            return self._clenshaw(x, downloaded(c))
        if type(x) in (int, float, complex):  # It stays a number, which does not widen `c`.
            c = asarray(c)
        else:
            c = c if isinstance(c, Array) else host.as_numpy(c)
            x = asarray(x, device=common_context([x, c]).device)
        c = c if c.ndim else c[None]
        c = c if c.dtype.kind in "fc" else c + 0.0
        if tensor and c.ndim > 1:
            c = c.reshape(c.shape + (1,) * np.ndim(x))
        # NumPy's recurrence takes any objects with arithmetic. On ours, it records an expression.
        terms = np.empty(len(c), object)
        for degree, term in enumerate(terms_of(c)):
            terms[degree] = term
        return self._clenshaw(x, terms, False)

    def val2d(self, x: Any, y: Any, c: Any) -> Any:
        """The series in two variables at the points `(x, y)`."""
        return self._at_points(c, x, y)

    def val3d(self, x: Any, y: Any, z: Any, c: Any) -> Any:
        """The series in three variables at the points `(x, y, z)`."""
        return self._at_points(c, x, y, z)

    def grid2d(self, x: Any, y: Any, c: Any) -> Any:
        """The series in two variables at every combination of `x` and `y`."""
        return self.val(y, self.val(x, c))

    def grid3d(self, x: Any, y: Any, z: Any, c: Any) -> Any:
        """The series in three variables at every combination of `x`, `y` and `z`."""
        return self.val(z, self.grid2d(x, y, c))

    def vander(self, x: Any, deg: int) -> Array:
        """The polynomials up to degree `deg` at `x`, along a new last axis."""
        if (deg := operator.index(deg)) < 0:
            raise ValueError("deg must be non-negative")
        x = atleast_1d(x) + 0.0
        terms = empty((deg + 1, *x.shape), x.dtype, device=x.device)
        terms[0] = x * 0 + 1
        if deg:
            terms[1] = self._first(x)
        for n in range(2, deg + 1):
            terms[n] = self._recurrence(n, x, terms[n - 1], terms[n - 2])
        return moveaxis(terms, 0, -1)

    def vander2d(self, x: Any, y: Any, deg: Sequence[int]) -> Array:
        """The products of the polynomials in `x` and in `y`, along a new last axis."""
        return self._products(deg, x, y)

    def vander3d(self, x: Any, y: Any, z: Any, deg: Sequence[int]) -> Array:
        """The products of the polynomials in `x`, `y` and `z`, along a new last axis."""
        return self._products(deg, x, y, z)

    def fit(
        self, x: Any, y: Any, deg: Any, rcond: Any = None, full: bool = False, w: Any = None
    ) -> Any:
        """The coefficients that fit `y` best. `deg` is the highest degree, or a list of them."""
        asked = np.asarray(deg)
        if asked.ndim > 1 or asked.dtype.kind not in "iu" or not asked.size:
            raise TypeError("deg must be an int or non-empty 1-D array of int")
        if asked.min() < 0:
            raise ValueError("expected deg >= 0")
        highest, used = int(asked.max()), np.sort(asked) if asked.ndim else slice(None)
        fit = fit_terms(lambda x: self.vander(x, highest)[:, used], x, y, w, rcond, warns=not full)
        coefficients = fit.coefficients
        if asked.ndim:
            coefficients = zeros_like(coefficients, shape=(highest + 1, *coefficients.shape[1:]))
            coefficients[used] = fit.coefficients
        return (coefficients, fit.diagnostics) if full else coefficients

    def _at_points(self, c: Any, *coordinates: Any) -> Any:
        first, *others = _of_one_shape(coordinates)
        result = self.val(first, c)
        for each in others:
            result = self.val(each, result, tensor=False)
        return result

    def _products(self, degrees: Sequence[int], *coordinates: Any) -> Array:
        if len(degrees) != len(coordinates):
            raise ValueError(f"Expected {len(coordinates)} degrees, got {len(degrees)}")
        pairs = zip(_of_one_shape(coordinates), degrees, strict=True)
        result, *others = (moveaxis(self.vander(*pair), -1, 0) for pair in pairs)
        for terms in others:
            result = (result[:, None] * terms).reshape(len(result) * len(terms), *terms.shape[1:])
        return moveaxis(result, 0, -1)


class OnDevice:
    """Makes one of NumPy's series classes evaluate and fit on the device.

    An instance is NumPy's in all else: `coef`, `domain` and `window` are NumPy arrays.
    """

    _basis: Basis
    coef: Any
    domain: Any
    window: Any

    def __call__(self, arg: Any) -> Any:
        if not isinstance(arg, Array | np.ndarray | list | tuple):  # A number, or another series.
            return super().__call__(arg)  # type: ignore[misc]
        offset, scale = mapparms(self.domain, self.window)
        return self._basis.val(offset + scale * as_array(arg), self.coef)

    @classmethod
    def fit(
        cls: Any,
        x: Any,
        y: Any,
        deg: Any,
        domain: Any = None,
        rcond: Any = None,
        full: bool = False,
        w: Any = None,
        window: Any = None,
        symbol: str = "x",
    ) -> Any:
        """The series that fits `y` best, over `domain` or else the range of `x`."""
        x, y = as_arrays(x, y)
        if domain is None:
            domain = _range_of(x)
        elif isinstance(domain, list) and not domain:
            domain = cls.domain
        domain, window = downloaded((domain, cls.window if window is None else window))
        offset, scale = mapparms(domain, window)
        fitted = cls._basis.fit(offset + scale * x, y, deg, rcond, full, w)
        series = cls(downloaded(fitted[0] if full else fitted), domain, window, symbol)
        return (series, fitted[1]) if full else series

    def linspace(self, n: Any = 100, domain: Any = None) -> tuple[Any, Any]:
        """`n` points across the domain, and the values there."""
        start, stop = self.domain if domain is None else domain
        points = linspace(start, stop, n)
        return points, self(points)


def polyvalfromroots(x: Any, r: Any, tensor: bool = True) -> Array:
    """The polynomial with the roots `r` at `x`."""
    r = atleast_1d(as_arrays(r, x)[0])
    r = r if r.dtype.kind in "fc" else r + 0.0
    if tensor:
        r = r.reshape(r.shape + (1,) * np.ndim(x))
    elif np.ndim(x) >= r.ndim:
        raise ValueError("x.ndim must be < r.ndim when tensor == False")
    factors: Array = (x if np.ndim(x) == 0 else asarray(x, device=r.device)) - r
    return factors.prod(0)


def _of_one_shape(coordinates: Sequence[Any]) -> list[Array]:
    arrays = as_arrays(*coordinates)
    if len(shapes := {each.shape for each in arrays}) > 1:
        raise ValueError(f"the coordinates have incompatible shapes {sorted(shapes)}")
    return arrays


def _range_of(x: Array) -> Any:
    if x.ndim != 1 or not x.size:
        raise ValueError("expected a non-empty 1D vector for x")
    x = x + 0.0
    if x.dtype.kind == "c":
        ends = [end(x.real) + 1j * end(x.imag) for end in (Array.min, Array.max)]
    else:
        ends = [x.min(), x.max()]
    low, high = downloaded(ends)
    return np.array([low - 1, high + 1] if low == high else [low, high])
