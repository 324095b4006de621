"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from numpy import get_printoptions, printoptions, set_printoptions

from .files import (
    frombuffer,
    fromfile,
    fromiter,
    fromregex,
    fromstring,
    genfromtxt,
    loadtxt,
    savetxt,
)
from .text import (
    array2string,
    array_repr,
    array_str,
    base_repr,
    binary_repr,
    format_float_positional,
    format_float_scientific,
)
from .transfer import copyto, pinned_empty
