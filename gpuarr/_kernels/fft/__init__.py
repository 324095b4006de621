"""Fourier transforms; `cl/fft/pass.cl` explains the scheme."""
