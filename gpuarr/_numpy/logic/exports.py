"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .comparison import (
    allclose,
    array_equal,
    array_equiv,
    isclose,
    iscomplex,
    isneginf,
    isposinf,
    isreal,
    nan_to_num,
    real_if_close,
)
