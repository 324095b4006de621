"""The skeletons in `cl/indexing` and `cl/sort`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..trial import Trial


def gather(trial: Trial) -> None:
    for size in trial.sizes(1027, large=1_000_003):
        data, indices = trial.normal(size), trial.rng.integers(-size, size, size + 2)
        trial.exactly("x[i]", lambda x, i: x[i], data, indices)
        trial.exactly("searchsorted", np.searchsorted, np.sort(data), trial.normal(259))


def compaction(trial: Trial) -> None:
    for size in trial.sizes(5, 16_411, large=3_000_017):
        trial.exactly("x[x > 0]", lambda x: x[x > 0], trial.normal(size))


def scatter(trial: Trial) -> None:
    """The last of equal indices wins."""

    def assign(x: Any, indices: Any, values: Any) -> Any:
        x[indices] = values
        return x

    for size in trial.sizes(4099, large=1_000_003):
        indices = trial.rng.integers(size // 2, size=size)
        trial.exactly("x[i] = v", assign, trial.normal(size // 2), indices, trial.normal(size))


def join(trial: Trial) -> None:
    def side_by_side(x: Any) -> Any:
        return np.concatenate([x[:, n : 3 * n] for n in range(18)] + [x[::-1]], 1)

    for shape in trial.sizes((37, 67), (2, 2311), large=(515, 4099)):
        trial.exactly("concatenate", side_by_side, trial.normal(shape))


def tally(trial: Trial) -> None:
    for size, bins in trial.sizes((16_411, 7), (1027, 4099), large=(3_000_017, 259)):
        indices = trial.rng.integers(bins, size=size)
        trial.exactly(f"bincount into {bins}", partial(np.bincount, minlength=bins), indices)


def weigh(trial: Trial) -> None:
    def sums(indices: Any, weights: Any) -> Any:
        return np.bincount(indices, weights).astype(weights.dtype)

    for size, bins in trial.sizes((2579, 7), (4099, 1031), large=(1_000_003, 259)):
        indices = trial.rng.integers(bins, size=size)
        trial.exactly(f"weighted bincount into {bins}", sums, indices, trial.whole(size))


def update(trial: Trial) -> None:
    def add_at(x: Any, indices: Any, values: Any) -> Any:
        np.add.at(x, indices, values)
        return x

    for size in trial.sizes(2579, large=1_000_003):
        # Most indices are 0, which makes a series longer than a chunk.
        indices = trial.rng.integers(-1500, 251, size).clip(0)
        trial.exactly("add.at", add_at, trial.whole(251), indices, trial.whole(size))


def short_rows(trial: Trial) -> None:
    _sort(trial, np.float32, trial.sizes((401, 3), (35, 32), large=(100_003, 11)))


def medium_rows(trial: Trial) -> None:
    _sort(trial, np.float32, trial.sizes((5, 33), large=(515, 1531)))
    _sort(trial, np.int8, [(3, 1399)])


def long_rows(trial: Trial) -> None:
    # Each byte of a dtype takes a pass.
    for dtype, shape in trial.sizes((np.float16, (1, 4099)), large=(np.float32, (3, 300_007))):
        _sort(trial, dtype, [shape])


def int64(trial: Trial) -> None:
    _sort(trial, np.int64, trial.sizes((2, 67), large=(1, 300_007)))


def _sort(trial: Trial, dtype: DTypeLike, shapes: Iterable[tuple[int, int]]) -> None:
    for shape in shapes:
        data = trial.bits(shape, dtype)  # As floats, some are NaNs and subnormal numbers.
        data[:, ::3] = data[:, :1]  # Ties show whether the sort is stable.
        trial.exactly("argsort", partial(np.argsort, stable=True), data)
        trial.exactly("sort", np.sort, data)
