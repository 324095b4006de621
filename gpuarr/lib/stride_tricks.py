"""As `numpy.lib.stride_tricks`."""

from .._numpy.manipulation.rearranging import sliding_window_view

__all__ = ["sliding_window_view"]
