"""Faults that tests plant in gpuarr's own kernels. Each lasts until its process ends."""

from gpuarr._runtime import sources


def plant(file, old, new):
    """Programs that are built from now on see `new` in place of `old` in a file of `cl/`."""
    read = sources._read
    assert old in read(file), f"{file} no longer has the text to replace"
    sources._read = lambda name: read(name).replace(old, new) if name == file else read(name)
