"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .fitting import polyfit, vander
from .polynomials import (
    poly,
    poly1d,
    polyadd,
    polyder,
    polydiv,
    polyint,
    polymul,
    polysub,
    polyval,
    roots,
)
