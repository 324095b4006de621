"""Lets the ufuncs of `scipy.special` run as ours of the same name, when they get our arrays."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.array import Array
from .._core.operations import common_context
from .._numpy.creation.arrays import asarray


def counterpart(ufunc: np.ufunc) -> Callable[..., Array] | None:
    """Ours, if that is one of SciPy's ufuncs and we have it. `__array_ufunc__` asks."""
    return _ours(ufunc.__name__) if _scipys(ufunc.__name__) is ufunc else None


class SpecialExtension:
    """`gpuarr.special`, where SciPy looks for its functions if SCIPY_ARRAY_API is set.

    What it does not find there, it computes on the host and uploads. Complex arguments, which our
    functions refuse, must go that way too.
    """

    def __getattr__(self, name: str) -> Callable[..., Array]:
        ours = None if name.startswith("_") else _ours(name)
        if ours is None:
            raise AttributeError(f"gpuarr does not implement scipy.special.{name}")

        def call(*operands: Any, **options: Any) -> Array:
            theirs = _scipys(name)
            if theirs is None or not any(map(np.iscomplexobj, operands)):
                return ours(*operands, **options)
            result = theirs(*map(np.asarray, operands), **options)
            return asarray(result, device=common_context(operands).device)

        return call


def _ours(name: str) -> Callable[..., Array] | None:
    from .._scipy.special import submodule_exports  # `import gpuarr` does not load it.

    return getattr(submodule_exports, name, None)


def _scipys(name: str) -> Any:
    """SciPy has been imported if it is asking. With SCIPY_ARRAY_API, it wraps its ufuncs."""
    function = getattr(sys.modules.get("scipy.special"), name, None)
    return function and inspect.unwrap(function)
