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
