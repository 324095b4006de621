"""Power series, as in `numpy.polynomial.polynomial`."""

import typing as _typing

from numpy.polynomial import polynomial as _numpy
from numpy.polynomial.polynomial import polydomain as polydomain
from numpy.polynomial.polynomial import polyone as polyone
from numpy.polynomial.polynomial import polyx as polyx
from numpy.polynomial.polynomial import polyzero as polyzero

from .._numpy.namespaces import public_names as _public_names
from .._numpy.polynomial import series as _series

_basis = _series.Basis(_numpy.polyval, lambda x: x, lambda n, x, last, before: last * x)

# These run on the device.
polyval = _basis.val
polyval2d = _basis.val2d
polyval3d = _basis.val3d
polygrid2d = _basis.grid2d
polygrid3d = _basis.grid3d
polyvander = _basis.vander
polyvander2d = _basis.vander2d
polyvander3d = _basis.vander3d
polyfit = _basis.fit
polyvalfromroots = _series.polyvalfromroots

# These work on coefficients alone.
polyadd = _series.from_numpy(_numpy.polyadd)
polycompanion = _series.from_numpy(_numpy.polycompanion)
polyder = _series.from_numpy(_numpy.polyder)
polydiv = _series.from_numpy(_numpy.polydiv)
polyfromroots = _series.from_numpy(_numpy.polyfromroots)
polyint = _series.from_numpy(_numpy.polyint)
polyline = _series.from_numpy(_numpy.polyline)
polymul = _series.from_numpy(_numpy.polymul)
polymulx = _series.from_numpy(_numpy.polymulx)
polypow = _series.from_numpy(_numpy.polypow)
polyroots = _series.from_numpy(_numpy.polyroots)
polysub = _series.from_numpy(_numpy.polysub)
polytrim = _series.from_numpy(_numpy.polytrim)


class Polynomial(_series.OnDevice, _numpy.Polynomial):
    """NumPy's class, which here evaluates and fits on the device."""

    _basis = _basis


if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
