"""Chebyshev series, as in `numpy.polynomial.chebyshev`."""

import typing as _typing

from numpy.polynomial import chebyshev as _numpy
from numpy.polynomial.chebyshev import chebdomain as chebdomain
from numpy.polynomial.chebyshev import chebone as chebone
from numpy.polynomial.chebyshev import chebx as chebx
from numpy.polynomial.chebyshev import chebzero as chebzero

from .._core.operations import as_array as _as_array
from .._numpy.math.elementwise import sqrt as _sqrt
from .._numpy.namespaces import public_names as _public_names
from .._numpy.polynomial import series as _series

_basis = _series.Basis(
    _numpy.chebval, lambda x: x, lambda n, x, last, before: last * (2 * x) - before
)

# These run on the device.
chebval = _basis.val
chebval2d = _basis.val2d
chebval3d = _basis.val3d
chebgrid2d = _basis.grid2d
chebgrid3d = _basis.grid3d
chebvander = _basis.vander
chebvander2d = _basis.vander2d
chebvander3d = _basis.vander3d
chebfit = _basis.fit

# These work on coefficients alone.
cheb2poly = _series.from_numpy(_numpy.cheb2poly)
chebadd = _series.from_numpy(_numpy.chebadd)
chebcompanion = _series.from_numpy(_numpy.chebcompanion)
chebder = _series.from_numpy(_numpy.chebder)
chebdiv = _series.from_numpy(_numpy.chebdiv)
chebfromroots = _series.from_numpy(_numpy.chebfromroots)
chebgauss = _series.from_numpy(_numpy.chebgauss)
chebint = _series.from_numpy(_numpy.chebint)
chebinterpolate = _series.from_numpy(_numpy.chebinterpolate)
chebline = _series.from_numpy(_numpy.chebline)
chebmul = _series.from_numpy(_numpy.chebmul)
chebmulx = _series.from_numpy(_numpy.chebmulx)
chebpow = _series.from_numpy(_numpy.chebpow)
chebpts1 = _series.from_numpy(_numpy.chebpts1)
chebpts2 = _series.from_numpy(_numpy.chebpts2)
chebroots = _series.from_numpy(_numpy.chebroots)
chebsub = _series.from_numpy(_numpy.chebsub)
chebtrim = _series.from_numpy(_numpy.chebtrim)
poly2cheb = _series.from_numpy(_numpy.poly2cheb)


def chebweight(x: _typing.Any) -> _typing.Any:
    """The weight under which these polynomials are orthogonal."""
    x = _as_array(x)
    return 1 / (_sqrt(1.0 + x) * _sqrt(1.0 - x))


class Chebyshev(_series.OnDevice, _numpy.Chebyshev):
    """NumPy's class, which here evaluates and fits on the device."""

    _basis = _basis


if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
