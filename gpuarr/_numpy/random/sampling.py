"""Random integers, orders and samples."""

from __future__ import annotations

import builtins
import math
import operator
from collections.abc import MutableSequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes, host
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.facts import note_range
from ..._core.layout import Shape
from ..._core.operations import common_context
from ..._core.write import check_writable
from ..._kernels.types import DType
from ..creation.arrays import asarray, empty
from ..indexing.selection import count_nonzero
from ..indexing.taking import take, take_along_axis
from ..math.cumulative import cumsum
from ..sorting.searching import searchsorted
from ..sorting.sets import unique
from ..sorting.sort import argsort, sort
from ..ufuncs.output import as_output, deliver
from .parameters import Size, Source, result_shape
from .streams import UINT64, Draw, of_integers

if TYPE_CHECKING:
    from ..._runtime.context import Context

# mypy: disable-error-code="no-any-return"

_ANY_BITS = np.uint64(2**64 - 1)
_WHOLE_WEIGHT = 2.0**62
_SPARSE_POPULATION = 1 << 16


class Sampling(Source):
    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Size = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Array:
        """Integers from `low` up to `high`, or from 0 up to `low`. `endpoint` includes the end."""
        context, target = common_context([low, high]), dtypes.supported(dtype)
        if target.kind not in "biu":
            raise TypeError(f"Unsupported dtype {target} for integers. Use an integer dtype.")
        low, high = map(_bound, (0, low) if high is None else (low, high))
        shape = result_shape(size, low, high)
        if math.prod(shape):
            _check_bounds(low, high, target, endpoint)
        first, end = _wrapped(low), _wrapped(high)
        last = np.subtract(np.subtract(end, first), np.uint64(not endpoint))
        values: Array = self._integers(context, shape, last, target) + first
        values = values.astype(target, copy=False)
        if values.size and isinstance(low, int) and isinstance(high, int):
            note_range(values, low, high - (not endpoint))
        return values

    def permutation(self, x: Any, axis: int = 0) -> Array:
        """A copy of `x` in random order along `axis`; for an integer, of `arange(x)`."""
        context = common_context([x])
        if not np.ndim(x) and np.asarray(x).dtype.kind in "iu":
            return self._order(context, max(operator.index(x), 0))
        array = _population(x, context)
        axis = normalize_axis_index(axis, array.ndim)
        return _members(array, self._order(context, array.shape[axis]), axis)

    def permuted(self, x: Any, *, axis: int | None = None, out: Array | None = None) -> Array:
        """A copy of `x` with each line along `axis` in an order of its own, or all of it mixed."""
        out = as_output(out)
        array = asarray(x, device=common_context([x, out]).device)
        if out is not None:
            check_writable(out)
            if out.shape != array.shape:
                raise ValueError("out must have the same shape as x")
            if not np.can_cast(array.dtype, out.dtype):
                raise TypeError(f"out= is {out.dtype}, which cannot hold {array.dtype} safely")
        if axis is None:
            return deliver(self.permutation(array.reshape(-1)).reshape(array.shape), out)
        axis = normalize_axis_index(axis, array.ndim)
        keys = self._integers(context_of(array), array.shape, _ANY_BITS)
        return deliver(take_along_axis(array, argsort(keys, axis=axis), axis=axis), out)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Put an array in random order along `axis`, in place. It may also be a list."""
        if isinstance(x, Array):
            check_writable(x)
            with context_of(x).lock:
                x[...] = self.permutation(x, normalize_axis_index(axis, _axes_to_shuffle(x)))
        elif isinstance(x, np.ndarray):
            axis = normalize_axis_index(axis, _axes_to_shuffle(x))
            x[...] = x.take(self.permutation(x.shape[axis]).to_numpy(), axis)
        elif isinstance(x, MutableSequence):
            if axis != 0:
                raise NotImplementedError("Axis argument is only supported on arrays")
            for place, item in enumerate([x[each] for each in self.permutation(len(x)).tolist()]):
                x[place] = item
        else:
            raise TypeError(
                f"shuffle changes an array or a list, not {type(x).__name__}. Use permutation(x)."
            )

    def bytes(self, length: int) -> builtins.bytes:
        """Random bytes, on the host."""
        (count,) = result_shape(operator.index(length))
        words = self._integers(common_context([]), (-(-count // 8),), _ANY_BITS)
        return words.to_numpy().astype("<u8", copy=False).tobytes()[:count]

    def choice(
        self,
        a: Any,
        size: Size = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Array:
        """A sample of `a` along `axis`, or of `arange(a)`, with the probabilities `p`."""
        context, shape = common_context([a, p]), result_shape(size)
        if not np.ndim(a):
            if np.asarray(a).dtype.kind not in "iu":
                raise ValueError(f"a must be a sequence or an integer, not {a!r}")
            return self._sample(context, operator.index(a), shape, replace, p)
        array = _population(a, context)
        axis = normalize_axis_index(axis, array.ndim)
        return _members(array, self._sample(context, array.shape[axis], shape, replace, p), axis)

    def _integers(self, context: Context, shape: Shape, last: Any, final: DType = UINT64) -> Array:
        """From 0 to `last`, as uint64. `final` is the dtype that will be stored."""
        return Draw(self._bits, context, shape, final).integers(last)

    def _order(self, context: Context, length: int) -> Array:
        return argsort(self._integers(context, (length,), _ANY_BITS))

    def _sample(
        self, context: Context, population: int, shape: Shape, replace: bool, p: Any
    ) -> Array:
        count = math.prod(shape)
        if not count:
            return empty(shape, np.int64, device=context.device)
        if population <= 0:
            raise ValueError("a must be positive, or not empty, unless no samples are taken")
        if not replace and count > population:
            raise ValueError("Cannot take a larger sample than population when replace is False")
        if p is not None:
            return self._weighted(context, _weights(context, p, population), shape, replace)
        last = np.uint64(np.int64(population - 1))  # The results must fit int64.
        if replace:
            return self._integers(context, shape, last).astype(np.dtype(np.int64), copy=False)
        if population < max(_SPARSE_POPULATION, 8 * count):
            return self._order(context, population)[:count].reshape(shape).copy()
        while True:  # Few of very many: draw more than enough, and drop the repeats.
            drawn = self._integers(context, (2 * count,), last)
            firsts = sort(unique(drawn, return_index=True)[1])
            if len(firsts) >= count:
                return take(drawn, firsts[:count].reshape(shape)).astype(np.int64)

    def _weighted(self, context: Context, weights: Array, shape: Shape, replace: bool) -> Array:
        if replace:
            ends = cumsum(weights)
            return searchsorted(ends, self._integers(context, shape, ends[-1] - 1), side="right")
        count, time = math.prod(shape), np.dtype(np.float32)
        if count_nonzero(weights) < count:
            raise ValueError("Fewer non-zero entries in p than size")
        draw = Draw(self._bits, context, weights.shape, time)
        arrivals = draw.part(of_integers("arrival", time), weights)
        return argsort(arrivals)[:count].reshape(shape).copy()


def _population(values: Any, context: Context) -> Any:
    """A device array, or else a NumPy array of what no device holds: text, dates or objects."""
    if isinstance(values, np.ndarray | list | tuple) and not _has_device_arrays(values):
        values = host.as_numpy(values)
        if values.dtype.kind not in "biufc":
            return values
    return asarray(values, device=context.device)


def _has_device_arrays(values: Any) -> bool:
    return not isinstance(values, np.ndarray) and bool(values) and isinstance(values[0], Array)


def _members(population: Any, places: Array, axis: int) -> Any:
    if isinstance(population, Array):
        return take(population, places, axis=axis)
    return population.take(places.to_numpy(), axis)


def _axes_to_shuffle(array: Any) -> int:
    if not array.ndim:
        raise TypeError("A 0-d array cannot be shuffled")
    return int(array.ndim)


def _bound(value: Any) -> Any:
    """A Python integer, or an array of integers."""
    if not isinstance(value, Array) and not np.ndim(value):
        return int(value)
    array = value if isinstance(value, Array) else host.as_numpy(value)
    return array if array.dtype.kind in "iu" else array.astype(np.int64)


def _check_bounds(low: Any, high: Any, dtype: DType, endpoint: bool) -> None:
    least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    if (low if isinstance(low, int) else int(low.min())) < least:
        raise ValueError(f"low is out of bounds for {dtype}")
    if (high if isinstance(high, int) else int(high.max())) - (not endpoint) > most:
        raise ValueError(f"high is out of bounds for {dtype}")
    is_empty = low > high if endpoint else low >= high
    if is_empty if isinstance(is_empty, bool) else is_empty.any():
        raise ValueError("low > high" if endpoint else "low >= high")


def _wrapped(bound: Any) -> Any:
    return np.uint64(bound % 2**64) if isinstance(bound, int) else bound.astype(UINT64)


def _weights(context: Context, p: Any, population: int) -> Array:
    """Probabilities as integers, whose sums do not depend on their order."""
    chances = p if isinstance(p, Array) else host.as_numpy(p)
    if chances.shape != (population,):
        raise ValueError(f"p must have shape ({population},), like a, not {chances.shape}")
    precision = np.finfo(chances.dtype if chances.dtype.kind == "f" else np.float64)
    chances = chances.astype(np.promote_types(chances.dtype, np.float32), copy=False)
    if not (chances >= 0).all():
        raise ValueError("Probabilities must not be negative or NaN")
    if not abs((total := float(chances.sum())) - 1) <= math.sqrt(precision.eps):
        raise ValueError(f"Probabilities sum to {total}, not 1. Pass p / p.sum().")
    return asarray((chances * _WHOLE_WEIGHT).astype(UINT64), device=context.device)
