"""Linear algebra on stacks of matrices; see docs/linalg.md."""

import typing as _typing

from ._numpy.linalg.submodule_exports import *
from ._numpy.namespaces import public_names as _public_names

if not _typing.TYPE_CHECKING:
    __all__ = _public_names(globals())
