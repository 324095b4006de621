"""NumPy's place for `sliding_window_view`, where xarray looks for it."""

from . import stride_tricks

__all__ = ["stride_tricks"]
