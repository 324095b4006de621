"""Finds the package's memoised functions."""

import sys


def _caches(prefix):
    modules = [module for name, module in sys.modules.copy().items() if name.startswith(prefix)]
    values = (value for module in modules for value in vars(module).values())
    return {
        value
        for value in values
        if hasattr(type(value), "cache_info") and value.__module__.startswith(prefix)
    }


def bounded_caches(prefix="gpuarr"):
    return [each for each in _caches(prefix) if each.cache_info().maxsize is not None]


def unbounded_caches(prefix="gpuarr"):
    return [each for each in _caches(prefix) if each.cache_info().maxsize is None]
