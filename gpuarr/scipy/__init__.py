"""Parts of SciPy for device arrays; see docs/scipy.md.

As in SciPy, a submodule is loaded when it is first used.
"""

import importlib as _importlib
import pkgutil as _pkgutil
import typing as _typing
from types import ModuleType as _ModuleType

from .._scipy.lacking import lacking_names as _lacking_names

if not _typing.TYPE_CHECKING:
    __all__ = [module.name for module in _pkgutil.iter_modules(__path__)]

    def __getattr__(name: str) -> _ModuleType:
        if name not in __all__:
            _lacking_names(__name__)(name)
        return _importlib.import_module(f"{__name__}.{name}")
