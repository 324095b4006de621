"""The skeletons in `cl/reduction` and `cl/scan`."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ..trial import Trial


def sums(trial: Trial) -> None:
    for size in trial.sizes(3, 1027, 33_013, large=5_000_011):
        trial.exactly("sum", np.sum, trial.whole(size))
    trial.closely("sum", np.sum, abs(trial.normal(size)), bound=8)


def along_axes(trial: Trial) -> None:
    for shape in trial.sizes((5, 67, 3), (131, 1, 35), (2, 3, 1031), large=(67, 259, 131)):
        data = trial.whole(shape)
        for axis in range(3):
            trial.exactly(f"sum along {axis}", partial(np.sum, axis=axis), data)


def within_rows(trial: Trial) -> None:
    """Each row is reduced twice, and used, in one kernel."""

    def centre(x: Any) -> Any:
        below = x - x.max(1, keepdims=True)
        return below - below.sum(1, keepdims=True)

    for shape in trial.sizes((67, 5), (5, 131), (3, 1031), large=(1021, 4099)):
        trial.exactly("x - x.max(1) - ...", centre, trial.whole(shape))


def places_of_extremes(trial: Trial) -> None:
    """The first of equal values wins, and so does a NaN."""
    for shape in trial.sizes((67, 35), (2, 17_011), large=(1021, 1531)):
        data = trial.normal(shape).round(1)
        data[-1, -2:] = np.nan
        trial.exactly("argmax along 1", partial(np.argmax, axis=1), data)


def other_dtypes(trial: Trial) -> None:
    for size in trial.sizes(1027, large=1_000_003):
        trial.exactly("sum", np.sum, trial.bits(size, np.int64))
        trial.exactly("sum", np.sum, trial.whole(size, np.complex64))
        trial.exactly("any", np.any, np.arange(size) == size - 1)


def products_in_order(trial: Trial) -> None:
    """Every other factor by itself would overflow, or vanish."""
    for shape in trial.sizes((4201, 1), (131, 3), large=(1_000_003, 3)):
        data = np.full(shape, 2.0**60, np.float32)
        data[1::2] = -(2.0**-60)
        trial.exactly("prod along 0", partial(np.prod, axis=0), data)


def long_rows(trial: Trial) -> None:
    for shape in trial.sizes((3, 515), (1, 16_411), large=(3, 1_000_003)):
        trial.exactly("cumsum along 1", partial(np.cumsum, axis=1), trial.whole(shape))


def short_rows(trial: Trial) -> None:
    for shape in trial.sizes((701, 7), (9, 511), large=(30_011, 67)):
        trial.exactly("cumsum along 1", partial(np.cumsum, axis=1), trial.whole(shape))


def columns(trial: Trial) -> None:
    for shape in trial.sizes((3, 515), (521, 35), large=(4099, 515)):
        trial.exactly("cumsum along 0", partial(np.cumsum, axis=0), trial.whole(shape))
