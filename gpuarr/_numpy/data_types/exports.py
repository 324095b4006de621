"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from numpy import (
    bool,
    bool_,
    complex64,
    complex128,
    e,
    float16,
    float32,
    float64,
    inf,
    int8,
    int16,
    int32,
    int64,
    nan,
    newaxis,
    pi,
    uint8,
    uint16,
    uint32,
    uint64,
)

from .array_type import ndarray
from .casting import astype, can_cast, copy, finfo, iinfo, isdtype, result_type
from .inspection import iscomplexobj, isrealobj, ndim, shape, size
