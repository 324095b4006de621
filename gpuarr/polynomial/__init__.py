"""Series in six bases, as in `numpy.polynomial`.

Evaluation and fitting run on the device. Algebra on coefficients is NumPy's, on the host.
"""

import typing as _typing

from numpy.polynomial import set_default_printstyle as set_default_printstyle

from .._numpy.namespaces import public_names as _public_names
from . import chebyshev as chebyshev
from . import hermite as hermite
from . import hermite_e as hermite_e
from . import laguerre as laguerre
from . import legendre as legendre
from . import polynomial as polynomial
from .chebyshev import Chebyshev as Chebyshev
from .hermite import Hermite as Hermite
from .hermite_e import HermiteE as HermiteE
from .laguerre import Laguerre as Laguerre
from .legendre import Legendre as Legendre
from .polynomial import Polynomial as Polynomial

if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())

from numpy.polynomial import polyutils as polyutils  # As in NumPy, it is not in `__all__`.
