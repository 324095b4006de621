"""Failures that the `gpuarr` command reports in one line."""


class RequestError(ValueError):
    """What was asked for cannot be measured on this device."""


class MeasurementError(RuntimeError):
    """A measurement failed, or its result was wrong."""
