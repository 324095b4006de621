"""The array's methods for reductions and scans. Each calls the function of the same name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gpuarr as ga

from .operators import Operators

if TYPE_CHECKING:
    from .array import Array


class Totals(Operators):
    """The part of `Array` that combines the elements along axes."""

    __slots__ = ()

    def sum(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.sum`."""
        return ga.sum(self, *arguments, **options)

    def prod(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.prod`."""
        return ga.prod(self, *arguments, **options)

    def min(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.min`."""
        return ga.min(self, *arguments, **options)

    def max(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.max`."""
        return ga.max(self, *arguments, **options)

    def argmin(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.argmin`."""
        return ga.argmin(self, *arguments, **options)

    def argmax(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.argmax`."""
        return ga.argmax(self, *arguments, **options)

    def any(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.any`."""
        return ga.any(self, *arguments, **options)

    def all(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.all`."""
        return ga.all(self, *arguments, **options)

    def mean(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.mean`."""
        return ga.mean(self, *arguments, **options)

    def var(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.var`."""
        return ga.var(self, *arguments, **options)

    def std(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.std`."""
        return ga.std(self, *arguments, **options)

    def cumsum(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.cumsum`."""
        return ga.cumsum(self, *arguments, **options)

    def cumprod(self, *arguments: Any, **options: Any) -> Array:
        """See `gpuarr.cumprod`."""
        return ga.cumprod(self, *arguments, **options)
