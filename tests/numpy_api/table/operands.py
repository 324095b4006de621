"""The arrays that a row's call is given."""

import numpy as np

DTYPES = ("float32", "bool", "uint8", "int32", "float16", "float64", "complex64")
LAYOUTS = ("C", "F", "strided", "empty")
"""`strided` skips elements and has its last axis outermost. `empty` has no first axis's length."""


class Operands:
    """Makes the same arrays, in the same order, for either library `xp`, and remembers them."""

    def __init__(self, xp, dtype, layout):
        self.xp = xp
        self.dtype = np.dtype(dtype)
        self._layout = layout
        self._rng = np.random.default_rng(0)
        self.made = []
        self.owners = []
        """For each array made, all of the memory that it is a view of."""

    def __call__(self, *shape, dtype=None):
        """Small numbers with repeats and zeros, whose sums are exact."""
        dtype = np.dtype(dtype or self.dtype)
        if self._layout == "empty" and shape:
            shape = (0, *shape[1:])
        low, high = {"b": (0, 2), "u": (0, 7), "i": (-3, 7)}.get(dtype.kind, (-6, 11))
        real, imaginary = self._rng.integers(low, high, (2, *shape))
        values = {"f": real / 4, "c": (real + 1j * imaginary) / 4}.get(dtype.kind, real)
        return self.of(values, dtype)

    def of(self, values, dtype=None):
        """The given values, in the layout under test unless that is `empty`."""
        values = np.asarray(values).astype(dtype or self.dtype)
        if self._layout == "strided" and values.ndim:
            spread = np.moveaxis(values, -1, 0).repeat(2, axis=-1)
            owner = self.xp.asarray(np.ascontiguousarray(spread))
            array = self.xp.moveaxis(owner[..., 1::2], 0, -1)
        else:
            array = owner = self.xp.asarray(values.copy("F" if self._layout == "F" else "C"))
        self.made.append(array)
        self.owners.append(owner)
        return array

    def mask(self, *shape):
        return self(*shape, dtype=bool)

    def indices(self, values):
        return self.of(values, np.int64)

    def with_nan(self, *shape):
        """If the dtype has NaN, every fifth element is one."""
        values = Operands(np, self.dtype, "empty" if self._layout == "empty" else "C")(*shape)
        if self.dtype.kind in "fc":
            values.reshape(-1)[1::5] = np.nan
        return self.of(values)

    def definite(self, *stack):
        """3 x 3 matrices that are symmetric and positive definite, with distinct eigenvalues."""
        if self._layout == "empty" and stack:
            stack = (0, *stack[1:])
        matrix = np.eye(3) if self.dtype == bool else [[9, 2, 1], [2, 6, 1], [1, 1, 3]]
        return self.of(np.broadcast_to(matrix, (*stack, 3, 3)))
