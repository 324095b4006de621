"""Random arrays that are the same on every device; see docs/random.md."""

import typing as _typing

from ._numpy.namespaces import public_names as _public_names
from ._numpy.random.submodule_exports import *

if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
