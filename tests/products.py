"""Operands whose products are exact in any order of addition, so tests need no tolerance."""

import numpy as np


def whole_numbers(rng, shape, dtype="float32"):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.1
    if dtype.kind in "iu":  # The full range, so that sums wrap around.
        return rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
    real, imaginary = rng.integers(-3, 4, (2, *shape))
    return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def kernels_in(profile):
    """The matmul kernels that ran, without their prefix."""
    names = [record.name for record in profile._of("launch")]
    return [name.removeprefix("matmul_") for name in names if name.startswith("matmul_")]
