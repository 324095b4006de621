"""Array creation routines."""

import numpy as np

from .. import Row

ROWS = [
    Row(
        "asarray asanyarray array",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), order="F"),
        lambda f, x: f(x(3, 4), np.int16),
        lambda f, x: f(x(3, 4), order="A"),
        lambda f, x: f(x(3, 4), copy=True),
        lambda f, x: f([[1, 2.5]]),
    ),
    Row("array", lambda f, x: f(x(3, 4), ndmin=3)),
    Row("ascontiguousarray asfortranarray", lambda f, x: f(x(3, 4)), lambda f, x: f(x())),
    Row(
        "copy Array.copy",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), "K"),
        lambda f, x: f(x(2, 3, 4), "A"),
    ),
    Row(
        "zeros ones",
        lambda f, x: f((3, 4), x.dtype),
        lambda f, x: f((3, 4), order="F"),
        lambda f, x: f(()),
    ),
    Row("empty", lambda f, x: f((3, 4), x.dtype, "F"), unlike={"values": "unspecified"}),
    Row("full", lambda f, x: f((3, 4), 2, x.dtype), lambda f, x: f((3, 4), x(3, 4))),
    Row(
        "zeros_like ones_like",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), shape=(4, 3, 2)),
        lambda f, x: f(x(3, 4), np.int16, "A"),
    ),
    Row("empty_like", lambda f, x: f(x(2, 3, 4)), unlike={"values": "unspecified"}),
    Row("full_like", lambda f, x: f(x(3, 4), 2.5)),
    Row("eye", lambda f, x: f(3, 4, 1, x.dtype), lambda f, x: f(3, order="F")),
    Row("identity", lambda f, x: f(3, x.dtype)),
    Row("tri", lambda f, x: f(3, 4, -1, x.dtype)),
    Row("tril triu", lambda f, x: f(x(3, 4), 1), lambda f, x: f(x(2, 3, 4)), lambda f, x: f(x(3))),
    Row("diag", lambda f, x: f(x(3), 1), lambda f, x: f(x(3, 4), -1)),
    Row(
        "arange", lambda f, x: f(1, 9, 2, dtype=x.dtype), lambda f, x: f(0.5, 3), lambda f, x: f(0)
    ),
    Row("linspace", lambda f, x: f(0, 2, 5, dtype=x.dtype), lambda f, x: f(0, 1, 4, False)),
    Row(
        "linspace",
        lambda f, x: f(x(2, 3), 2, 5),
        lambda f, x: f(x(3), x(2, 1), 4, False, True, axis=-1),
        lambda f, x: f([0, 0], [0, 10], 11, dtype=np.int32),
        lambda f, x: f(x(3), x(3), 1),
    ),
    Row(
        "logspace",
        lambda f, x: f(0, 1.5, 4, dtype=x.dtype),
        lambda f, x: f(x(3), 2, 4, base=x.of([[2], [3]]), axis=-1),
    ),
    Row(
        "geomspace",
        lambda f, x: f(x.of([1, 2]), 16, 5),
        lambda f, x: f(-1000, -1, 3, False),
        lambda f, x: f(1j, -4 + 0j, 3),
        lambda f, x: f(x.of([1, 2]), x.of([[3], [4]]), 1, axis=1),
    ),
    Row("kaiser", lambda f, x: f(9, 5), lambda f, x: f(1, 2.5), dtypes=["float32"]),
    Row("diagflat", lambda f, x: f(x(2, 2), 1)),
    Row("vander", lambda f, x: f(x(4)), lambda f, x: f(x(4), 3, True), lambda f, x: f(x(4), 0)),
    Row(
        "ix_",
        lambda f, x: f(x.indices([2, 0]), x.mask(5), []),
        unlike={"exact order": "an axis of length 1 has stride 0"},
    ),
    Row("diag_indices", lambda f, x: f(3), lambda f, x: f(2, 3), dtypes=["float32"]),
    Row("diag_indices_from", lambda f, x: f(x(3, 3)), dtypes=["float32"]),
    Row(
        "tril_indices triu_indices",
        lambda f, x: f(4, 1, 3),
        lambda f, x: f(3),
        dtypes=["float32"],
        unlike={"order": "NumPy's are columns of one matrix"},
    ),
    Row("tril_indices_from triu_indices_from", lambda f, x: f(x(3, 4), -1), dtypes=["float32"]),
    Row(
        "mask_indices",
        lambda f, x: f(3, x.xp.triu, 1),
        dtypes=["float32"],
        unlike={"order": "NumPy's are columns of one matrix"},
    ),
    Row(
        "bartlett blackman hamming hanning",
        lambda f, x: f(9),
        lambda f, x: f(4),
        lambda f, x: f(1),
        lambda f, x: f(-2),
        dtypes=["float32"],
    ),
    Row(
        "meshgrid",
        lambda f, x: f(x(3), x(4)),
        lambda f, x: f(x(3), x(4), indexing="ij", sparse=True),
    ),
    Row("from_dlpack", lambda f, x: f(np.ones((3, 4), x.dtype))),
]
