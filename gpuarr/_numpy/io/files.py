"""Arrays from and to files, text and other host data. NumPy does the reading and the writing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..creation.arrays import DeviceLike, device_like
from .on_host import call_on_host, downloaded, uploaded


def loadtxt(fname: Any, *arguments: Any, device: DeviceLike = None, **options: Any) -> Any:
    """A table of numbers from a text file, read by `numpy.loadtxt`.

    Here and in the other readers, what no device can hold, such as text, stays a NumPy array.
    """
    return _read(np.loadtxt, device, fname, *arguments, **options)


def genfromtxt(fname: Any, *arguments: Any, device: DeviceLike = None, **options: Any) -> Any:
    """A table that may have missing values, read by `numpy.genfromtxt`."""
    return _read(np.genfromtxt, device, fname, *arguments, **options)


def fromfile(file: Any, *arguments: Any, device: DeviceLike = None, **options: Any) -> Any:
    """Raw bytes or separated numbers from a file, read by `numpy.fromfile`."""
    return _read(np.fromfile, device, file, *arguments, **options)


def fromregex(file: Any, regexp: Any, dtype: Any, encoding: str | None = None) -> Any:
    """The matches in a text file, read by `numpy.fromregex`. They are records, so stay NumPy's."""
    return uploaded(np.fromregex(file, regexp, dtype, encoding))


def fromstring(string: Any, *arguments: Any, device: DeviceLike = None, **options: Any) -> Any:
    """Separated numbers from a string, read by `numpy.fromstring`."""
    return _read(np.fromstring, device, string, *arguments, **options)


def frombuffer(buffer: Any, *arguments: Any, device: DeviceLike = None, **options: Any) -> Any:
    """A copy of the host memory that `numpy.frombuffer` would share."""
    return _read(np.frombuffer, device, buffer, *arguments, **options)


def fromiter(
    iter: Iterable[Any], dtype: Any, count: int = -1, *, device: DeviceLike = None, like: Any = None
) -> Any:
    """The items of an iterable, collected by `numpy.fromiter`."""
    return _read(np.fromiter, device, map(downloaded, downloaded(iter)), dtype, count, like=like)


def savetxt(fname: Any, X: Any, *arguments: Any, **options: Any) -> None:
    """Write a vector or a matrix as text, as `numpy.savetxt` does."""
    call_on_host(np.savetxt, fname, X, *arguments, **options)


def _read(
    reader: Callable[..., Any], device: DeviceLike, /, *given: Any, like: Any = None, **options: Any
) -> Any:
    target = device_like(like, device)
    return uploaded(call_on_host(reader, *given, **options), target)
