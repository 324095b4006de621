"""Mathematical functions that are not ufuncs."""

from .. import Row

ROWS = [
    Row("real imag Array.real Array.imag angle", lambda f, x: f(x(3, 4))),
    # For a real array, NumPy's methods return the array itself, and ours a copy.
    Row("Array.conj Array.conjugate", lambda f, x: f(x(3, 4)), dtypes=("complex64",)),
    Row("clip Array.clip", lambda f, x: f(x(3, 4), 0, 1), lambda f, x: f(x(3, 4), None, x(3, 1))),
    Row("round around Array.round", lambda f, x: f(x(3, 4)), lambda f, x: f(x(3, 4), 1)),
    Row("nan_to_num", lambda f, x: f(x.with_nan(3, 4)), lambda f, x: f(x.with_nan(3, 4), False, 7)),
    Row(
        "sum prod Array.sum Array.prod",
        lambda f, x: f(x(3, 4), 0),
        lambda f, x: f(x(2, 3, 4), 1),
        lambda f, x: f(x(2, 3, 4), (0, 2), keepdims=True),
        lambda f, x: f(x(3, 4), initial=2, where=x.mask(3, 4)),
    ),
    Row(
        "nansum nanprod nanmin nanmax",
        lambda f, x: f(x.with_nan(3, 4), 0),
        lambda f, x: f(x.with_nan(2, 3, 4), 1),
    ),
    Row(
        "min amin max amax Array.min Array.max",
        lambda f, x: f(x(3, 4), 0),
        lambda f, x: f(x.with_nan(2, 3, 4), 1),
    ),
    Row(
        "cumsum cumprod Array.cumsum Array.cumprod",
        lambda f, x: f(x(3, 4), 0),
        lambda f, x: f(x(2, 3, 4), 1),
        lambda f, x: f(x(3, 4)),
    ),
    Row("nancumsum nancumprod", lambda f, x: f(x.with_nan(3, 4), 0)),
    Row(
        "cumulative_sum cumulative_prod",
        lambda f, x: f(x(3, 4), axis=0),
        lambda f, x: f(x(3, 4), axis=1, include_initial=True),
    ),
    Row(
        "diff",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), 2, 1),
        lambda f, x: f(x(3, 4), prepend=x(3, 1)),
    ),
    Row("gradient", lambda f, x: f(x(3, 4), axis=1), lambda f, x: f(x(3, 4), 0.5, edge_order=2)),
    Row("trapezoid", lambda f, x: f(x(3, 4)), lambda f, x: f(x(2, 3, 4), x.of([0, 1, 3]), axis=1)),
    Row("interp", lambda f, x: f(x(3, 4), x.of([0, 1, 3]), x.of([2, 1, 4]))),
    Row(
        "convolve correlate",
        lambda f, x: f(x(9), x(4)),
        lambda f, x: f(x(4), x(9), "same"),
        lambda f, x: f(x(9), [1, 2], mode="valid"),
    ),
    Row("fix sinc", lambda f, x: f(x(3, 4)), is_lazy=True),
    Row("ediff1d", lambda f, x: f(x(3, 4)), lambda f, x: f(x(3, 4), x(2), to_begin=1)),
    Row(
        "unwrap",
        lambda f, x: f(x(3, 4), period=2),
        lambda f, x: f(x(3, 4) * 3, axis=0),
        lambda f, x: f(x(2, 3, 4), 1.5, 1, period=1),
    ),
    Row("i0", lambda f, x: f(x(3, 4))),
]
