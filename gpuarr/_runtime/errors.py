"""The exceptions that users see in place of the driver's."""


class NoDeviceError(RuntimeError):
    """No usable OpenCL device matches the request."""

    __module__ = "gpuarr"


class BuildError(RuntimeError):
    """The device's compiler rejected a program."""

    __module__ = "gpuarr"


class OutOfMemoryError(MemoryError):
    """The device cannot hold the requested array."""

    __module__ = "gpuarr"


class DeviceLostError(RuntimeError):
    """The driver gave up on the device; its arrays are gone."""

    __module__ = "gpuarr"


class SettingError(ValueError):
    """An environment variable has a value that means nothing."""


_OUT_OF_MEMORY = {-4, -6}  # MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_HOST_MEMORY
# DEVICE_NOT_AVAILABLE, OUT_OF_RESOURCES, EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
# INVALID_CONTEXT, INVALID_COMMAND_QUEUE, and NVIDIA's code for a fault in a kernel.
_LOST = {-2, -5, -14, -34, -36, -9999}


def translate(error: Exception, device_name: str) -> Exception:
    """Return the exception to raise for a pyopencl error."""
    code = getattr(error, "code", None)
    if code in _OUT_OF_MEMORY:
        return OutOfMemoryError(
            f"{device_name} is out of memory ({error}). Delete arrays or work in smaller pieces."
        )
    if code in _LOST:
        return DeviceLostError(
            f"{device_name} stopped working ({error}). Restart the process to use it again."
        )
    return RuntimeError(f"The driver of {device_name} refused a call: {error}")
