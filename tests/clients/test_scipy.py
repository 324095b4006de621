"""SciPy's functions on device arrays, against the same on NumPy."""

import numpy as np
import pytest
from checks import resident
from client_checks import assert_close, no_downloads
from scipy import fft, signal, special, stats

pytestmark = pytest.mark.slow

DATA = np.random.default_rng(0).standard_normal((24, 61), np.float32)
PROGRAMS = {
    "fft": lambda x: fft.fft(x),
    "rfft and back": lambda x: fft.irfft(fft.rfft(x, axis=0), axis=0),
    "fft2, shifted": lambda x: fft.fftshift(fft.fft2(x, norm="ortho")),
    "fftconvolve in one dimension": lambda x: signal.fftconvolve(x[0], x[1, :7]),
    "fftconvolve in two": lambda x: signal.fftconvolve(x, x[:3, :5], mode="same"),
    "logsumexp of large values": lambda x: special.logsumexp(1000 * x, axis=1),
    "zscore": lambda x: stats.zscore(x),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_results_are_numpys_and_stay_on_the_device(name):
    x = resident(DATA)
    with no_downloads():
        result = PROGRAMS[name](x)
    assert_close(result, PROGRAMS[name](DATA))
