"""NumPy's place for `as_strided` and `sliding_window_view`."""

from . import stride_tricks

__all__ = ["stride_tricks"]
