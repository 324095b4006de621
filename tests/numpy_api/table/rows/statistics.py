"""Statistics."""

import numpy as np

from .. import Row

ROWS = [
    Row(
        "mean var std Array.mean Array.var Array.std",
        lambda f, x: f(x(3, 4), 0),
        lambda f, x: f(x(2, 3, 4), 1, keepdims=True),
        lambda f, x: f(x(3, 4), where=x.mask(3, 4)),
    ),
    Row(
        "nanmean nanvar nanstd nanmedian",
        lambda f, x: f(x.with_nan(3, 4), 0),
        lambda f, x: f(x.with_nan(2, 3, 4), 1),
    ),
    Row(
        "ptp median",
        lambda f, x: f(x(3, 4), 0),
        lambda f, x: f(x.with_nan(2, 3, 4), 1),
        lambda f, x: f(x(3, 4)),
    ),
    Row(
        "quantile percentile",
        lambda f, x: f(x(3, 4), 0.3, 0),
        lambda f, x: f(x(2, 3, 4), [0.3, 1], 1),
        lambda f, x: f(x(2, 3, 4), 0.3, 1, method="lower"),
    ),
    Row(
        "nanquantile nanpercentile",
        lambda f, x: f(x.with_nan(3, 4), 0.3, 0),
        lambda f, x: f(x.with_nan(2, 3, 4), [0.3, 1], 1),
        unlike={"empty": "the axes of q are kept", "exact order": "C order, as from quantile"},
    ),
    Row("average", lambda f, x: f(x(3, 4), 1, x.of([1, 2, 0, 1]))),
    Row(
        "average",
        lambda f, x: f(x(2, 3, 4), 1),
        lambda f, x: f(x(2, 3, 4), 1, returned=True),
        dtypes=("float32",),
        unlike={"empty": "NumPy divides by the size of the result"},
    ),
    Row("cov corrcoef", lambda f, x: f(x(3, 4)), lambda f, x: f(x(5, 2), x(5, 2), rowvar=False)),
    Row(
        "bincount",
        lambda f, x: f(x(9)),
        lambda f, x: f(x(9), x(9), 12),
        dtypes=("uint8", "bool", "int32", "float32"),
    ),
    Row(
        "histogram",
        lambda f, x: f(x(3, 4), 4),
        lambda f, x: f(x.with_nan(3, 4), x.of([0, 1, 2])),
        lambda f, x: f(x.with_nan(3, 4), x.of([0, 1, np.nan])),
        unlike={"complex64": "complex numbers are refused"},
    ),
    Row(
        "digitize",
        lambda f, x: f(x(3, 4), x.of([0, 1, 2])),
        lambda f, x: f(x.with_nan(3, 4), x.of([2, 1, 0]), True),
        lambda f, x: f(x(3, 4), x.of([np.nan, np.nan])),
    ),
    Row(
        "histogram_bin_edges",
        lambda f, x: f(x(3, 4), "sturges"),
        lambda f, x: f(x(3, 4), 4, (0, 1)),
        lambda f, x: f(x(3, 4), [0, 1, 2]),
        unlike={"complex64": "complex numbers are refused"},
    ),
    Row(
        "histogram2d",
        lambda f, x: f(x(9), x(9), (3, 4)),
        lambda f, x: f(x.with_nan(9), x(9), x.of([0, 1, 2]), weights=x(9)),
        lambda f, x: f(x(9), x(9), [2, [0, 1, 3]], [(0, 2), None], density=True),
        unlike={
            "complex64": "complex numbers are refused",
            "order": "NumPy's counts have a border",
        },
    ),
    Row(
        "histogramdd",
        lambda f, x: f(x(9, 2), (3, 4)),
        lambda f, x: f([x(9), x(9), x(9)], 2),
        lambda f, x: f(x(9), range=[(-1, 1)]),
        unlike={
            "complex64": "complex numbers are refused",
            "order": "NumPy's counts have a border",
        },
    ),
]
