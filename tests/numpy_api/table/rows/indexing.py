"""Indexing routines, and the subscript operators."""

from .. import Row

ROWS = [
    Row(
        "Array.__getitem__",
        lambda f, x: f(x(3, 4), (slice(None), x.indices([3, 0]))),
        lambda f, x: f(x(2, 3, 4), x.indices([1, 0])),
        lambda f, x: f(x(3, 4), x.mask(3, 4)),
        lambda f, x: f(x(3, 4), (None, ..., slice(None, None, -2))),
        lambda f, x: f(x(5), x.indices([[1, 0], [4, 2]])),
    ),
    Row(
        "Array.__setitem__",
        lambda f, x: f(x(3, 4), (..., x.indices([3, 0])), x(3, 2)),
        lambda f, x: f(x(3, 4), x.mask(3, 4), 1),
    ),
    Row(
        "take Array.take",
        lambda f, x: f(x(3, 4), x.indices([3, 0]), 1),
        lambda f, x: f(x(3, 4), x.indices([[1, 20], [4, 2]]), mode="wrap"),
    ),
    Row("take_along_axis", lambda f, x: f(x(3, 4), x.indices([[3, 0], [1, 1], [2, 0]]), 1)),
    Row("put Array.put", lambda f, x: f(x(3, 4), x.indices([7, 0]), x(2))),
    Row("put", lambda f, x: f(a=x(3, 4), ind=[7, 0], v=x(2)), dtypes=("float32",)),
    Row("put_along_axis", lambda f, x: f(x(3, 4), x.indices([[3], [1], [2]]), x(3, 1), 1)),
    Row("where", lambda f, x: f(x.mask(3, 4), x(3, 4), 1)),
    Row(
        "where",
        lambda f, x: f(x(3, 4)),
        unlike={"exact order": "NumPy's results are the columns of one matrix"},
    ),
    Row("select", lambda f, x: f([x.mask(3, 4), x.mask(3, 4)], [x(3, 4), x(3, 1)])),
    Row("select", lambda f, x: f([x(3, 4)], [x(3, 4)]), dtypes=("bool", "int32", "float32")),
    Row("diagonal Array.diagonal linalg.diagonal", lambda f, x: f(x(2, 3, 4), offset=1)),
    Row(
        "fill_diagonal",
        lambda f, x: f(x(3, 4), 1),
        lambda f, x: f(x(8, 3), [1, 2, 3, 4], wrap=True),
        lambda f, x: f(x(3, 3, 3), x(2)),
        lambda f, x: f(x(4, 2), x(2, 3)),
    ),
    Row("indices", lambda f, x: f((3, 4), x.dtype), lambda f, x: f((3, 4), sparse=True)),
    Row(
        "unravel_index",
        lambda f, x: f(x.of([[1, 0], [7, 11]]), (3, 4)),
        dtypes=("int32", "uint8", "bool", "float32"),
        unlike={"exact order": "NumPy's results are the columns of one matrix"},
    ),
    Row(
        "ravel_multi_index",
        lambda f, x: f((x(3, 4), x(3, 4)), (3, 4), "wrap"),
        dtypes=("int32", "uint8", "bool", "float32"),
    ),
    Row(
        "choose Array.choose",
        lambda f, x: f(x.indices([[0, 2, 1, 0]]), [x(3, 4), 1, x(3, 1)]),
        lambda f, x: f(x.indices([[0, 5, 1, -1]] * 3), x(2, 4), mode="clip"),
        lambda f, x: f(x.indices([0, 11, 9, -1]), [x(3, 4), *range(9)], mode="wrap"),
    ),
    Row(
        "compress",
        lambda f, x: f([0, 1, 1], x(3, 4), 1),
        lambda f, x: f(x.mask(12), x(3, 4)),
    ),
    Row("extract", lambda f, x: f(x(3, 4), x(3, 4)), lambda f, x: f([1, 0, 1], x(3, 4))),
    Row(
        "putmask place",
        lambda f, x: f(x(3, 4), x.mask(3, 4), x(5)),
        lambda f, x: f(a := x(3, 4), x.mask(4, 3), a[::-1]),
        lambda f, x: f(x(3, 4), x(3, 4), 2),
        lambda f, x: f(x(3, 4), [False] * 12, []),
    ),
    Row(
        "piecewise",
        lambda f, x: f(a := x(3, 4), [a == 0, a > 1], [1, lambda v, k: v * k, lambda v, k: v], 2),
        lambda f, x: f(a := x(5), a > 0, [1, 2]),
        lambda f, x: f(a := x(), [a > 0, a <= 0], [abs, 2]),
    ),
    Row("Array.compress", lambda f, x: f(x(3, 4), [0, 1, 1], 1), dtypes=("float32",)),
]
