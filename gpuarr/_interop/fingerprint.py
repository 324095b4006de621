"""A digest of an array's content, worked out where the content is."""

from __future__ import annotations

import math

import numpy as np

from .._core import host
from .._core.access import layout_of
from .._core.array import Array
from .._core.operations import apply
from .._numpy.creation.ranges import arange
from .._numpy.manipulation.shapes import ravel
from .._numpy.random.streams import of_integers
from .._runtime.digest import sha256

_ON_HOST = 1 << 16
"""Up to this many bytes are downloaded, which is quicker than building a kernel."""
_UINT64 = np.dtype(np.uint64)
_KEYS = (np.uint64(0x243F6A8885A308D3), np.uint64(0x13198A2E03707344))


def fingerprint(array: Array) -> tuple[object, ...]:
    """Dask's token: the same in every process for arrays of the same bits and memory order."""
    order = layout_of(array).order
    in_order = array.transpose(order)
    if array.nbytes <= _ON_HOST:
        digest: object = sha256(host.snapshot(in_order).tobytes()).hex()
    else:
        digest = _digest_on_device(ravel(in_order).copy())
    return "gpuarr", array.dtype.str, array.shape, order, digest


def _digest_on_device(flat: Array) -> tuple[int, ...]:
    """Hash each word with its position, by the random generator's Philox, and sum the hashes.

    Doing so under two keys gives 128 bits.
    """
    words = flat.view(f"u{math.gcd(flat.nbytes, 8)}")
    positions = arange(words.size, dtype=_UINT64, device=flat.device)
    scramble, everything = of_integers("integer", _UINT64), np.uint64(2**64 - 1)
    sums = [apply(scramble, key, words, positions, everything).sum() for key in _KEYS]
    return tuple(map(int, sums))
