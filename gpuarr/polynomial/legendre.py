"""Legendre series, as in `numpy.polynomial.legendre`."""

import typing as _typing

from numpy.polynomial import legendre as _numpy
from numpy.polynomial.legendre import legdomain as legdomain
from numpy.polynomial.legendre import legone as legone
from numpy.polynomial.legendre import legx as legx
from numpy.polynomial.legendre import legzero as legzero

from .._core.operations import as_array as _as_array
from .._numpy.namespaces import public_names as _public_names
from .._numpy.polynomial import series as _series

_basis = _series.Basis(
    _numpy.legval,
    lambda x: x,
    lambda n, x, last, before: (last * x * (2 * n - 1) - before * (n - 1)) / n,
)

# These run on the device.
legval = _basis.val
legval2d = _basis.val2d
legval3d = _basis.val3d
leggrid2d = _basis.grid2d
leggrid3d = _basis.grid3d
legvander = _basis.vander
legvander2d = _basis.vander2d
legvander3d = _basis.vander3d
legfit = _basis.fit

# These work on coefficients alone.
leg2poly = _series.from_numpy(_numpy.leg2poly)
legadd = _series.from_numpy(_numpy.legadd)
legcompanion = _series.from_numpy(_numpy.legcompanion)
legder = _series.from_numpy(_numpy.legder)
legdiv = _series.from_numpy(_numpy.legdiv)
legfromroots = _series.from_numpy(_numpy.legfromroots)
leggauss = _series.from_numpy(_numpy.leggauss)
legint = _series.from_numpy(_numpy.legint)
legline = _series.from_numpy(_numpy.legline)
legmul = _series.from_numpy(_numpy.legmul)
legmulx = _series.from_numpy(_numpy.legmulx)
legpow = _series.from_numpy(_numpy.legpow)
legroots = _series.from_numpy(_numpy.legroots)
legsub = _series.from_numpy(_numpy.legsub)
legtrim = _series.from_numpy(_numpy.legtrim)
poly2leg = _series.from_numpy(_numpy.poly2leg)


def legweight(x: _typing.Any) -> _typing.Any:
    """The weight under which these polynomials are orthogonal."""
    x = _as_array(x)
    return x * 0.0 + 1.0


class Legendre(_series.OnDevice, _numpy.Legendre):
    """NumPy's class, which here evaluates and fits on the device."""

    _basis = _basis


if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
