"""As `numpy.lib.stride_tricks`."""

from .._numpy.manipulation.rearranging import as_strided, sliding_window_view

__all__ = ["as_strided", "sliding_window_view"]
