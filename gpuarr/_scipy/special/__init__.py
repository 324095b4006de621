"""`scipy.special`. The device code is in `cl/math/special`."""
