"""Logic functions."""

from .. import Row

ROWS = [
    Row(
        "all any Array.all Array.any",
        lambda f, x: f(x(3, 4), 0),
        lambda f, x: f(x(2, 3, 4), 1, keepdims=True),
    ),
    Row("isposinf isneginf iscomplexobj isrealobj", lambda f, x: f(x(3, 4))),
    Row("isclose allclose", lambda f, x: f(x(3, 4), x(3, 4), atol=1.1)),
    Row(
        "array_equal array_equiv", lambda f, x: f(a := x(3, 4), a), lambda f, x: f(x(3, 4), x(3, 1))
    ),
    Row("iscomplex isreal", lambda f, x: f(x(3, 4)), is_lazy=True),
    Row(
        "real_if_close",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x.of([1 + 1e-6j, 2])),
        dtypes=("complex64", "float32"),
    ),
]
