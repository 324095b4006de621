"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .comparison import allclose, array_equal, array_equiv, isclose, isneginf, isposinf, nan_to_num
