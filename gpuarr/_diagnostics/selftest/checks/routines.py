"""The kernels in `cl/convolution` and `cl/segments`."""

from __future__ import annotations

from functools import partial

import numpy as np

from ..trial import Trial


def convolution(trial: Trial) -> None:
    for size, taps in trial.sizes((2579, 11), (67, 263), large=(1_000_003, 101)):
        for mode in ("full", "same"):
            function = partial(np.convolve, mode=mode)
            trial.exactly(f"convolve, {mode}", function, trial.whole(size), trial.whole(taps))


def segments(trial: Trial) -> None:
    for shape, count in trial.sizes(((2579,), 37), ((67, 3), 9), large=((1_000_003,), 1027)):
        starts = np.sort(trial.rng.integers(shape[0], size=count))
        trial.exactly("add.reduceat", np.add.reduceat, trial.whole(shape), starts)
    # The last segment is so long that it reads the totals of chunks.
    trial.exactly("add.reduceat", np.add.reduceat, trial.whole((1201, 2)), np.arange(149))
