"""Series of the probabilists' Hermite polynomials, as in `numpy.polynomial.hermite_e`."""

import typing as _typing

from numpy.polynomial import hermite_e as _numpy
from numpy.polynomial.hermite_e import hermedomain as hermedomain
from numpy.polynomial.hermite_e import hermeone as hermeone
from numpy.polynomial.hermite_e import hermex as hermex
from numpy.polynomial.hermite_e import hermezero as hermezero

from .._core.operations import as_array as _as_array
from .._numpy.math.elementwise import exp as _exp
from .._numpy.namespaces import public_names as _public_names
from .._numpy.polynomial import series as _series

_basis = _series.Basis(
    _numpy.hermeval, lambda x: x, lambda n, x, last, before: last * x - before * (n - 1)
)

# These run on the device.
hermeval = _basis.val
hermeval2d = _basis.val2d
hermeval3d = _basis.val3d
hermegrid2d = _basis.grid2d
hermegrid3d = _basis.grid3d
hermevander = _basis.vander
hermevander2d = _basis.vander2d
hermevander3d = _basis.vander3d
hermefit = _basis.fit

# These work on coefficients alone.
herme2poly = _series.from_numpy(_numpy.herme2poly)
hermeadd = _series.from_numpy(_numpy.hermeadd)
hermecompanion = _series.from_numpy(_numpy.hermecompanion)
hermeder = _series.from_numpy(_numpy.hermeder)
hermediv = _series.from_numpy(_numpy.hermediv)
hermefromroots = _series.from_numpy(_numpy.hermefromroots)
hermegauss = _series.from_numpy(_numpy.hermegauss)
hermeint = _series.from_numpy(_numpy.hermeint)
hermeline = _series.from_numpy(_numpy.hermeline)
hermemul = _series.from_numpy(_numpy.hermemul)
hermemulx = _series.from_numpy(_numpy.hermemulx)
hermepow = _series.from_numpy(_numpy.hermepow)
hermeroots = _series.from_numpy(_numpy.hermeroots)
hermesub = _series.from_numpy(_numpy.hermesub)
hermetrim = _series.from_numpy(_numpy.hermetrim)
poly2herme = _series.from_numpy(_numpy.poly2herme)


def hermeweight(x: _typing.Any) -> _typing.Any:
    """The weight under which these polynomials are orthogonal."""
    x = _as_array(x)
    return _exp(-0.5 * x**2)


class HermiteE(_series.OnDevice, _numpy.HermiteE):
    """NumPy's class, which here evaluates and fits on the device."""

    _basis = _basis


if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
