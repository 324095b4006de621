"""Series of the physicists' Hermite polynomials, as in `numpy.polynomial.hermite`."""

import typing as _typing

from numpy.polynomial import hermite as _numpy
from numpy.polynomial.hermite import hermdomain as hermdomain
from numpy.polynomial.hermite import hermone as hermone
from numpy.polynomial.hermite import hermx as hermx
from numpy.polynomial.hermite import hermzero as hermzero

from .._core.operations import as_array as _as_array
from .._numpy.math.elementwise import exp as _exp
from .._numpy.namespaces import public_names as _public_names
from .._numpy.polynomial import series as _series

_basis = _series.Basis(
    _numpy.hermval,
    lambda x: x * 2,
    lambda n, x, last, before: last * (x * 2) - before * (2 * (n - 1)),
)

# These run on the device.
hermval = _basis.val
hermval2d = _basis.val2d
hermval3d = _basis.val3d
hermgrid2d = _basis.grid2d
hermgrid3d = _basis.grid3d
hermvander = _basis.vander
hermvander2d = _basis.vander2d
hermvander3d = _basis.vander3d
hermfit = _basis.fit

# These work on coefficients alone.
herm2poly = _series.from_numpy(_numpy.herm2poly)
hermadd = _series.from_numpy(_numpy.hermadd)
hermcompanion = _series.from_numpy(_numpy.hermcompanion)
hermder = _series.from_numpy(_numpy.hermder)
hermdiv = _series.from_numpy(_numpy.hermdiv)
hermfromroots = _series.from_numpy(_numpy.hermfromroots)
hermgauss = _series.from_numpy(_numpy.hermgauss)
hermint = _series.from_numpy(_numpy.hermint)
hermline = _series.from_numpy(_numpy.hermline)
hermmul = _series.from_numpy(_numpy.hermmul)
hermmulx = _series.from_numpy(_numpy.hermmulx)
hermpow = _series.from_numpy(_numpy.hermpow)
hermroots = _series.from_numpy(_numpy.hermroots)
hermsub = _series.from_numpy(_numpy.hermsub)
hermtrim = _series.from_numpy(_numpy.hermtrim)
poly2herm = _series.from_numpy(_numpy.poly2herm)


def hermweight(x: _typing.Any) -> _typing.Any:
    """The weight under which these polynomials are orthogonal."""
    x = _as_array(x)
    return _exp(-(x**2))


class Hermite(_series.OnDevice, _numpy.Hermite):
    """NumPy's class, which here evaluates and fits on the device."""

    _basis = _basis


if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
