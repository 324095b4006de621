"""Universal functions, and their methods."""

from .. import Row

INTEGERS_FIRST = ("uint8", "bool", "int32", "float32")


def unary(names, **options):
    return Row(names, lambda f, x: f(x(3, 4)), is_lazy=True, **options)


def binary(names, **options):
    calls = [
        lambda f, x: f(x(3, 4), x(3, 4)),
        lambda f, x: f(x(2, 3, 4), x(2, 1, 4)),
        lambda f, x: f(2, x(3, 4)),
    ]
    return Row(names, *calls, is_lazy=True, **options)


ROWS = [
    unary("abs absolute fabs negative positive sign signbit conj conjugate"),
    unary("sqrt cbrt square reciprocal exp exp2 expm1 log log1p log2 log10"),
    unary("sin cos tan asin acos atan arcsin arccos arctan deg2rad radians rad2deg degrees"),
    unary("sinh cosh tanh asinh acosh atanh arcsinh arccosh arctanh"),
    unary("floor ceil trunc rint isfinite isinf isnan logical_not"),
    unary("invert bitwise_invert bitwise_not", dtypes=INTEGERS_FIRST),
    binary("add subtract multiply divide true_divide floor_divide mod remainder fmod divmod"),
    binary("pow power hypot atan2 arctan2 logaddexp logaddexp2 copysign nextafter heaviside"),
    binary("equal not_equal less less_equal greater greater_equal maximum minimum fmax fmin"),
    binary("logical_and logical_or logical_xor"),
    binary("bitwise_and bitwise_or bitwise_xor", dtypes=INTEGERS_FIRST),
    binary("left_shift right_shift bitwise_left_shift bitwise_right_shift", dtypes=INTEGERS_FIRST),
    Row(
        "add",
        lambda f, x: f(x(3, 4), 1, out=x(3, 4), where=x.mask(3, 4)),
        lambda f, x: f(x(3, 4), x(3, 1), x(3, 4)),
    ),
    Row(
        "divmod",
        lambda f, x: f(x(3, 4), 2, out=(x(3, 4), x(3, 4))),
        lambda f, x: f(a := x(3, 4), b := x(3, 4), a, b),
        lambda f, x: f(x(3, 4), 2, out=(None, x(3, 4))),
        lambda f, x: f(x(3, 4), 2, out=(x(3, 4), x(3, 4)), where=x.mask(3, 4)),
    ),
    Row(
        "add.reduce subtract.reduce",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 40, 4), 1, keepdims=True, initial=2),
    ),
    Row(
        "add.accumulate maximum.accumulate", lambda f, x: f(x(3, 4)), lambda f, x: f(x(2, 3, 4), 1)
    ),
    Row("add.at", lambda f, x: f(x(3, 4), x.indices([0, 2, 0]), x.of([1, 2, 3, 4]))),
    Row("add.outer", lambda f, x: f(x(3), x(4)), lambda f, x: f(x(3, 4), x(2))),
    unary("frexp modf spacing"),
    unary("bitwise_count", dtypes=INTEGERS_FIRST),
    binary("float_power"),
    binary("gcd lcm", dtypes=INTEGERS_FIRST),
    Row(
        "ldexp",
        lambda f, x: f(x(3, 4), x(3, 4, dtype="int32")),
        lambda f, x: f(x(3, 4), 2),
        is_lazy=True,
    ),
    Row(
        "frexp",
        lambda f, x: f(x(3, 4), out=(x(3, 4), x(3, 4, dtype="int32")), where=x.mask(3, 4)),
        lambda f, x: f(a := x(3, 4), a),
        dtypes=("float32",),
    ),
    Row("subtract.accumulate", lambda f, x: f(x(3, 4)), lambda f, x: f(x(2, 3, 40), 2)),
    Row(
        "add.reduceat subtract.reduceat",
        lambda f, x: f(x(5, 4), [0, 3, 1, 1]),
        lambda f, x: f(x(2, 3, 9), x.indices([1, 4, 8]), -1),
    ),
    Row("add.resolve_dtypes", lambda f, x: f((x.dtype, int, None))),
    Row(
        "add",
        lambda f, x: f(x(3, 4), 1, order="F"),
        lambda f, x: f(x(3, 4), x(3, 4), order="A", subok=False),
        lambda f, x: f(x(3, 4, dtype="uint8"), 1, signature="ff->f"),
        dtypes=("float32",),
    ),
]
