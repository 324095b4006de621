"""Calls a function of single numbers on whole arrays, and checks that this gave its meaning.

It does not if the function draws random numbers, keeps state, or reduces its argument. So the
function is also called on a few single elements, and the results must agree.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..._core import dtypes
from ..._core.access import context_of
from ..._core.array import Array
from ..._kernels.types import DType
from ..creation.arrays import asarray, empty, full
from ..data_types.casting import result_type
from ..io.on_host import downloaded
from ..manipulation.joining import hstack
from ..math.elementwise import isfinite
from .branches import run_by_branches
from .soundness import objection

Function: TypeAlias = Callable[..., tuple[Any, ...]]
"""It returns a tuple, also of one result."""

_SPREAD_SAMPLES = 5
_LIKE_PYTHONS = {"b": np.int64, "i": np.int64, "u": np.int64, "f": np.float64, "c": np.complex128}
"""NumPy passes Python's numbers, which do not wrap or round as the small dtypes do."""


def on_whole_arrays(
    function: Function, arrays: Sequence[Array], otypes: Sequence[DType] | None, written: Any
) -> list[Array] | None:
    """The results for arrays of one shape; or None, after a warning that says why not.

    Without `otypes`, a result has the dtype that holds all of its values. `written` is the user's
    function, which `function` calls.
    """
    name = name_of(written)
    if reason := objection(written):
        warn_of_host_loop(name, reason)
        return None
    context = context_of(arrays[0])
    wide = [
        each.astype(dtypes.chosen(None, _LIKE_PYTHONS[each.dtype.kind], context), copy=False)
        if each.dtype != np.uint64
        else each
        for each in arrays
    ]
    try:
        with context.device:
            ways = list(run_by_branches(function, wide))
            results = [
                _assembled([(at, values[n]) for at, values in ways], wide[0], otypes and otypes[n])
                for n in range(len(ways[0][1]))
            ]
            _check_samples(function, wide, results, is_cast=otypes is not None)
    except Exception as error:  # If the fault is the function's, it comes again for one element.
        warn_of_host_loop(name, f"on whole arrays it fails ({type(error).__name__}: {error})")
        return None
    return results


def name_of(function: object) -> str:
    """What messages call a user's function."""
    return str(getattr(function, "__name__", "The function"))


def warn_of_host_loop(name: str, reason: str) -> None:
    warnings.warn(
        f"{name} runs on the host, one element at a time, because {reason}. To keep it on the "
        "device, write it with gpuarr's elementwise functions in place of math's, or use "
        "gpuarr.elementwise. To run it on the host without this warning, use NumPy's vectorize "
        "on gpuarr.asnumpy(x).",
        stacklevel=5,
    )


def _assembled(ways: Sequence[tuple[Array | None, Any]], model: Array, dtype: Any) -> Array:
    """One result, from its values on each way through the function."""
    for positions, value in ways:
        if np.shape(value) not in ((), (model if positions is None else positions).shape):
            raise ValueError("it does not return one number for each element")
    if dtype is None:
        dtype = result_type(*(asarray(value) for _, value in ways))
    dtype = dtypes.chosen(None, dtype, context_of(model))
    if ways[0][0] is None:
        return full(model.shape, ways[0][1], dtype)
    result = empty(model.size, dtype)
    for positions, value in ways:
        result[positions] = value
    return result.reshape(model.shape)


def _check_samples(
    function: Function, arrays: Sequence[Array], results: Sequence[Array], *, is_cast: bool
) -> None:
    positions = _telling_positions(arrays, results)
    samples = zip(*(each.take(positions).tolist() for each in arrays), strict=True)
    singly = zip(*(downloaded(function(*sample)) for sample in samples), strict=True)
    working = np.finfo(dtypes.chosen(None, float, context_of(positions))).eps
    for result, values in zip(results, singly, strict=True):
        ours, theirs = result.take(positions).to_numpy(), np.array(values, result.dtype)
        if result.dtype.kind in "fc":
            # The host and the device round their functions differently.
            eps = float(max(working, np.finfo(result.dtype).eps))
            largest = float(abs(theirs[np.isfinite(theirs)]).max(initial=0))
            agree = np.allclose(ours, theirs, eps**0.5, 16 * eps * largest, equal_nan=True)
        else:
            # Python's True + True is 2, which a cast to the device's bool would hide.
            agree = np.array_equal(ours, theirs if is_cast else values)
        if not agree:
            raise ValueError("its results differ from those for single elements")


def _telling_positions(arrays: Sequence[Array], results: Sequence[Array]) -> Array:
    """Some that are spread out, and those where Python would raise, or would not overflow."""
    found = [np.linspace(0, arrays[0].size - 1, _SPREAD_SAMPLES, dtype=np.int64)]
    extremes = [each for array in arrays for each in (abs(array).argmin(), abs(array).argmax())]
    not_finite = [isfinite(result).argmin() for result in results if result.dtype.kind in "fc"]
    return hstack([*found, *extremes, *not_finite])
