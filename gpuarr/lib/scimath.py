"""Functions whose result is complex where a real one would be NaN, as in `numpy.emath`."""

from .._numpy.math.complex_domain import (
    arccos,
    arcsin,
    arctanh,
    log,
    log2,
    log10,
    logn,
    power,
    sqrt,
)

__all__ = ["arccos", "arcsin", "arctanh", "log", "log2", "log10", "logn", "power", "sqrt"]
