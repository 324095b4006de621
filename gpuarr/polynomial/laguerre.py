"""Laguerre series, as in `numpy.polynomial.laguerre`."""

import typing as _typing

from numpy.polynomial import laguerre as _numpy
from numpy.polynomial.laguerre import lagdomain as lagdomain
from numpy.polynomial.laguerre import lagone as lagone
from numpy.polynomial.laguerre import lagx as lagx
from numpy.polynomial.laguerre import lagzero as lagzero

from .._core.operations import as_array as _as_array
from .._numpy.math.elementwise import exp as _exp
from .._numpy.namespaces import public_names as _public_names
from .._numpy.polynomial import series as _series

_basis = _series.Basis(
    _numpy.lagval,
    lambda x: 1 - x,
    lambda n, x, last, before: (last * (2 * n - 1 - x) - before * (n - 1)) / n,
)

# These run on the device.
lagval = _basis.val
lagval2d = _basis.val2d
lagval3d = _basis.val3d
laggrid2d = _basis.grid2d
laggrid3d = _basis.grid3d
lagvander = _basis.vander
lagvander2d = _basis.vander2d
lagvander3d = _basis.vander3d
lagfit = _basis.fit

# These work on coefficients alone.
lag2poly = _series.from_numpy(_numpy.lag2poly)
lagadd = _series.from_numpy(_numpy.lagadd)
lagcompanion = _series.from_numpy(_numpy.lagcompanion)
lagder = _series.from_numpy(_numpy.lagder)
lagdiv = _series.from_numpy(_numpy.lagdiv)
lagfromroots = _series.from_numpy(_numpy.lagfromroots)
laggauss = _series.from_numpy(_numpy.laggauss)
lagint = _series.from_numpy(_numpy.lagint)
lagline = _series.from_numpy(_numpy.lagline)
lagmul = _series.from_numpy(_numpy.lagmul)
lagmulx = _series.from_numpy(_numpy.lagmulx)
lagpow = _series.from_numpy(_numpy.lagpow)
lagroots = _series.from_numpy(_numpy.lagroots)
lagsub = _series.from_numpy(_numpy.lagsub)
lagtrim = _series.from_numpy(_numpy.lagtrim)
poly2lag = _series.from_numpy(_numpy.poly2lag)


def lagweight(x: _typing.Any) -> _typing.Any:
    """The weight under which these polynomials are orthogonal."""
    x = _as_array(x)
    return _exp(-x)


class Laguerre(_series.OnDevice, _numpy.Laguerre):
    """NumPy's class, which here evaluates and fits on the device."""

    _basis = _basis


if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
