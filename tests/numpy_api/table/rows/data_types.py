"""Data type routines."""

import numpy as np

from .. import Elsewhere, Row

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
        lambda f, x: f(x(3, 4), x.xp.ndarray),
        lambda f, x: f(x(3, 4), type=x.xp.ndarray),
        unlike={"bool": "a view of bools is read-only"},
    ),
    Row("can_cast", lambda f, x: f(x(3), np.float32)),
    Row("result_type", lambda f, x: f(x(3), np.int8, 1.0)),
    Row("isdtype", lambda f, x: f(x.dtype, "real floating")),
    Row("finfo", lambda f, x: float(f(x.dtype).eps)),
    Row("finfo", lambda f, x: [int(getattr(f(x.dtype), n)) for n in ("iexp", "machep", "negep")]),
    Row("iinfo", lambda f, x: f(x.dtype).max, dtypes=("int32", "uint8", "bool", "float32")),
    Row("isscalar", lambda f, x: [f(each) for each in (x(3), x(3)[0], x(), 1.5, [1])]),
    Row("min_scalar_type", lambda f, x: (f(x(3)), f(x(3)[0]))),
    Row("common_type", lambda f, x: np.dtype(f(x(3), x(2, dtype=np.float16)))),
    Elsewhere("show_config show_runtime", "numpy_api/test_helpers.py"),
    Elsewhere("Array.is_integer Array.as_integer_ratio", "interop/test_python_protocols.py"),
    Row("Array.dtype Array.itemsize Array.nbytes", lambda f, x: f(x(3, 4))),
]
