"""As `numpy.lib.stride_tricks`."""

from .._functions.rearranging import sliding_window_view

__all__ = ["sliding_window_view"]
