"""Host values that NumPy would turn into an array, but not into the one that was meant."""

from __future__ import annotations

from collections.abc import Iterator, Sized

import numpy as np

from .layout import MAX_DIMENSIONS


def check_convertible(value: object) -> None:
    module = type(value).__module__
    if isinstance(value, list | tuple):
        _check_depth(value)
    elif isinstance(value, np.ndarray) and hasattr(value, "mask"):
        raise TypeError("gpuarr has no masked arrays. Pass x.filled(value), or x.data.")
    elif module == "pyopencl.array":  # NumPy would fetch it element by element.
        raise TypeError("This is a pyopencl array. Pass gpuarr.from_pyopencl(x).")
    elif module.startswith("scipy.sparse"):
        raise TypeError(
            "This is a sparse matrix. Pass x.toarray(), "
            "or keep it sparse with gpuarr.scipy.sparse.csr_array(x)."
        )
    elif isinstance(value, Iterator) and not (
        isinstance(value, Sized) or hasattr(value, "__array__")
    ):
        raise TypeError(f"A {type(value).__name__} has no shape to make an array of. Pass list(x).")


def _check_depth(value: object) -> None:
    """NumPy follows every path through a list that holds itself."""
    for _ in range(MAX_DIMENSIONS + 1):
        if not (isinstance(value, list | tuple) and value):
            return
        value = value[0]
    raise ValueError(
        f"The list contains itself, or is nested more than {MAX_DIMENSIONS} deep, "
        "which is the most dimensions that an array has."
    )
