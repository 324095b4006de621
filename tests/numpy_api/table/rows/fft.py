"""Discrete Fourier transforms."""

from .. import Row

ROWS = [
    Row(
        "fft.fft fft.ifft fft.rfft fft.irfft fft.hfft fft.ihfft",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), 6, 1, "ortho"),
    ),
    Row(
        "fft.fft2 fft.ifft2 fft.rfft2 fft.irfft2 fft.fftn fft.ifftn fft.rfftn fft.irfftn",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), (2, 4), (0, 1)),
    ),
    Row("fft.fftshift fft.ifftshift", lambda f, x: f(x(3, 4)), lambda f, x: f(x(2, 3, 4), 1)),
    Row("fft.fftfreq fft.rfftfreq", lambda f, x: f(5, 0.5), dtypes=("float32",)),
]
