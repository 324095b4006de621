"""Runs one small kernel, in the child process that `drivers/pocl_check.py` starts."""

import sys

import numpy as np

from .context import Context
from .discovery import discover


def run(fingerprint: str) -> None:
    """Exits with an error unless the kernel gives the right result."""
    found = next(each for each in discover() if each.capabilities.fingerprint == fingerprint)
    context = Context(found.handle, found.capabilities)
    values = np.arange(4, dtype=np.int32)
    buffer = context.allocate(values.nbytes)
    context.upload(buffer, values)
    context.kernel("add_one", ["trial.cl"], {}).launch((values.size,), (1,), [buffer])
    context.download(values, buffer)
    if values.tolist() != [1, 2, 3, 4]:
        sys.exit("the kernel left its output unchanged")
