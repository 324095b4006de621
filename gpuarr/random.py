"""Random arrays, from streams that are the same on every device; see docs/random.md."""

import typing as _typing

from ._numpy.left_out import absence as _absence
from ._numpy.namespaces import public_names as _public_names
from ._numpy.random.submodule_exports import *

if _typing.TYPE_CHECKING:
    from numpy.random import SeedSequence as SeedSequence
else:
    __all__ = _public_names(globals(), "SeedSequence")

    def __getattr__(name: str) -> object:
        if name == "SeedSequence":  # Loading numpy.random at once would slow `import gpuarr`.
            from numpy.random import SeedSequence

            return SeedSequence
        raise _absence("random", name)

    def __dir__() -> list[str]:
        return [*globals(), "SeedSequence"]
