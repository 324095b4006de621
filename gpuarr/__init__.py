"""NumPy arrays on any OpenCL device."""

# Each package lists its public names in its `exports.py`; see docs/architecture.md.
import typing as _typing

from ._runtime import compiled as _compiled  # noqa: F401 (it must come before what it compiles)

# isort: split

from . import fft as fft
from . import lib as lib
from . import linalg as linalg
from . import random as random
from ._core import reclaim as _reclaim  # noqa: F401 (the allocator calls it)
from ._core.exports import *
from ._diagnostics.exports import *
from ._interop import fingerprint as _fingerprint  # noqa: F401 (Array calls it)
from ._interop import numpy_dispatch as _numpy_dispatch  # noqa: F401 (Array calls it)
from ._interop import scipy_dispatch as _scipy_dispatch
from ._interop.exports import *
from ._numpy.creation.exports import *
from ._numpy.data_types.exports import *
from ._numpy.data_types.inspection import __array_api_version__ as __array_api_version__
from ._numpy.data_types.inspection import __array_namespace_info__ as __array_namespace_info__
from ._numpy.indexing.exports import *
from ._numpy.io.exports import *
from ._numpy.linalg.exports import *
from ._numpy.logic.exports import *
from ._numpy.manipulation.exports import *
from ._numpy.math.exports import *
from ._numpy.namespaces import public_names as _public_names
from ._numpy.sorting.exports import *
from ._numpy.statistics.exports import *
from ._offload.exports import *
from ._runtime.exports import *

__version__ = "0.1.0"

if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals(), "__array_api_version__", "__array_namespace_info__")
    special = _scipy_dispatch.SpecialExtension()  # For SciPy alone, so not in `__all__`.
