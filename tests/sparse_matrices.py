"""Sparse matrices for the tests, and comparisons with SciPy's."""

import numpy as np
import scipy.sparse
from checks import assert_same, available

from gpuarr.scipy import sparse

CLASSES = ["csr_array", "csc_array", "coo_array", "csr_matrix", "csc_matrix", "coo_matrix"]


def whole(rng, shape, dtype=np.float32):
    """Small whole numbers, whose sums are exact in any order."""
    real, imag = rng.integers(-3, 4, (2, *np.atleast_1d(shape)))
    return (real + 1j * imag if np.dtype(dtype).kind == "c" else real).astype(dtype)


def triplets(rng, shape=(7, 9), count=30, dtype=np.float32):
    """In no order, and with repeats and zeros."""
    return whole(rng, count, dtype), tuple(rng.integers(size, size=count) for size in shape)


def pair(rng, name, shape=(7, 9), dtype=np.float32):
    """One matrix, as ours and as SciPy's."""
    given = triplets(rng, shape, dtype=dtype)
    return getattr(sparse, name)(given, shape), getattr(scipy.sparse, name)(given, shape)


def with_lengths(rng, lengths, width, dtype=np.float32):
    """SciPy's matrix with that many entries in each row."""
    indptr = np.cumulative_sum(lengths, include_initial=True)
    parts = whole(rng, indptr[-1], dtype), rng.integers(width, size=indptr[-1]), indptr
    return scipy.sparse.csr_array(parts, (len(lengths), width))


def assert_like(ours, theirs, name=None):
    """The same elements and dtype, in the class of the same name, or dense in both."""
    if not scipy.sparse.issparse(theirs):
        return assert_same(ours, np.asarray(theirs))
    assert type(ours) is getattr(sparse, name or type(theirs).__name__)
    assert (ours.shape, ours.dtype) == (theirs.shape, available(theirs.dtype))
    np.testing.assert_array_equal(ours.to_scipy().toarray(), theirs.toarray())


def assert_stored_alike(ours, theirs):
    """Also the same entries in the same order."""
    assert_like(ours, theirs)
    for name in ("data", *(("row", "col") if ours.format == "coo" else ("indices", "indptr"))):
        np.testing.assert_array_equal(np.asarray(getattr(ours, name)), getattr(theirs, name), name)
