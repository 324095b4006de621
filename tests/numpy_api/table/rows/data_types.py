"""Data type routines."""

import numpy as np

from .. import Row

ROWS = [
    Row(
        "astype Array.astype",
        lambda f, x: f(x(3, 4), np.int16),
        lambda f, x: f(x(2, 3, 4), x.dtype, copy=False),
    ),
    Row("Array.astype", lambda f, x: f(x(3, 4), np.float32, "F", "safe")),
    Row(
        "Array.view",
        lambda f, x: f(x(3, 4), np.int8),
        lambda f, x: f(x(3, 4)),
        unlike={"bool": "a view of bools is read-only"},
    ),
    Row("can_cast", lambda f, x: f(x(3), np.float32)),
    Row("result_type", lambda f, x: f(x(3), np.int8, 1.0)),
    Row("isdtype", lambda f, x: f(x.dtype, "real floating")),
    Row("finfo", lambda f, x: float(f(x.dtype).eps)),
    Row("iinfo", lambda f, x: f(x.dtype).max, dtypes=("int32", "uint8", "bool", "float32")),
    Row("Array.dtype Array.itemsize Array.nbytes", lambda f, x: f(x(3, 4))),
]
