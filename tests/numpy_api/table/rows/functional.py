"""Functional programming, and `emath`."""

import numpy as np

from .. import Elsewhere, Row

ROWS = [
    Row(
        "apply_along_axis",
        lambda f, x: f(lambda line: line[:2, None] * line, 1, x(2, 3, 2)),
        lambda f, x: f(x.xp.sort, 0, x(3, 4)),
        lambda f, x: f(np.mean, 1, x(2, 3, 4)),
        lambda f, x: f(x.xp.percentile, 0, x(3, 4), 25),
        lambda f, x: f(lambda line, n: line[n], 0, x(3), 1),
        lambda f, x: f(x.xp.negative, 0, x(3, 4)),
    ),
    Row("apply_over_axes", lambda f, x: f(x.xp.sum, x(2, 3, 4), (0, -1))),
    Row("fromfunction", lambda f, x: f(lambda i, j, k: i * k + j, (3, 4), dtype=x.dtype, k=2)),
    Elsewhere("frompyfunc", "numpy_api/test_vectorize.py"),
    Row(
        "emath.sqrt emath.log emath.log2 emath.log10 emath.arccos emath.arcsin emath.arctanh",
        lambda f, x: f(x.of([-3, 2, 0.5])),
        lambda f, x: f(x.of([0.25, 0.5])),
        dtypes=["float32", "int32"],
    ),
    Row("emath.logn", lambda f, x: f(2, x.of([-4, 8])), dtypes=["float32"]),
    Row("emath.power", lambda f, x: f(x.of([-4, 2]), -2), dtypes=["float32", "int32"]),
]
