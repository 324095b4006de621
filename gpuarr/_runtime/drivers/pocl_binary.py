"""Keeps PoCL from compiling a kernel again when it is launched.

PoCL specialises a kernel for each group size, and for small and large grids, and leaves those
builds out of the binaries that we cache. Its switch for that is an environment variable that it
reads at every launch, so setting it would affect the user's own kernels and child processes.

A binary is an archive of machine code for any group size, and of the LLVM bitcode from which PoCL
specialises. If PoCL finds no bitcode, it runs that machine code.
"""

from __future__ import annotations

import os
import re

_SETTING = "POCL_WORK_GROUP_SPECIALIZATION"
_HEADER = re.compile(rb"poclbin\0.{16,40}?([A-P])[A-P]/[A-P]{30,}\0", re.DOTALL)
"""It ends with the name of the folder into which PoCL unpacks the archive."""
_BITCODE = b"/program.bc"


def without_bitcode(binary: bytes) -> bytes:
    """Any other driver's binary is returned as it is, and so is PoCL's if the user has chosen."""
    header = _HEADER.match(binary)
    if header is None or _SETTING in os.environ or _BITCODE not in binary:
        return binary
    # Both edits keep every length. The folder changes because the build left bitcode in the first.
    moved = binary[: header.start(1)] + b"Z" + binary[header.end(1) :]
    return moved.replace(_BITCODE, b"/program.no", 1)
