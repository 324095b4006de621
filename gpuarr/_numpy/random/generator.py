"""Random numbers. Each is a function of its position in a stream, so they fuse."""

from __future__ import annotations

import functools
import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..._core import dtypes, host
from ..._core.access import context_of
from ..._core.array import Array
from ..._core.layout import Shape, broadcast_shapes, dense
from ..._core.node import position
from ..._core.operations import Operation, apply, common_context, deferred
from ..._core.write import check_writable
from ..._kernels.types import DType, code
from ..._runtime import fork
from ..creation.arrays import ShapeLike, asarray, checked_shape, empty
from ..indexing.selection import count_nonzero
from ..indexing.taking import take
from ..math.cumulative import cumsum
from ..sorting.searching import searchsorted
from ..sorting.sets import unique
from ..sorting.sort import argsort, sort
from ..ufuncs.output import as_output, deliver

if TYPE_CHECKING:
    from ..._runtime.context import Context

Size = ShapeLike | None

_UINT64 = np.dtype(np.uint64)
_WHOLE_WEIGHT = 2.0**62
_SPARSE_POPULATION = 1 << 16
_lock = fork.new_lock()


class Generator:
    """Draws arrays on the current device, with the same bits on all. See `default_rng`."""

    __module__ = "gpuarr.random"

    def __init__(self, seed: Any = None) -> None:
        is_sequence = isinstance(seed, np.random.SeedSequence)
        if isinstance(seed, np.random.Generator | np.random.BitGenerator | np.random.RandomState):
            raise TypeError(
                "gpuarr cannot continue the stream of a NumPy generator. "
                "Seed from it instead: default_rng(generator.integers(2**63))."
            )
        sequence = seed if is_sequence else np.random.SeedSequence(seed)
        self._key, self._stream = sequence.generate_state(2, np.uint64)
        self._drawn = 0

    def __repr__(self) -> str:
        return "Generator(Philox4x32-10)"

    def random(
        self, size: Size = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """Uniform numbers in [0, 1), as float64 or float32."""
        return self._fill("uniform", size, dtype, out)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """Normal numbers with mean 0 and standard deviation 1, as float64 or float32."""
        return self._fill("normal", size, dtype, out)

    def uniform(
        self, low: Any = 0.0, high: Any = 1.0, size: Size = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """Uniform numbers from `low` up to `high`."""
        context = common_context([low, high])
        target = _real_dtype(dtype, context)
        low, high = _parameter(low, target), _parameter(high, target)
        shape = _shape(size, low, high)
        with np.errstate(over="ignore", invalid="ignore"):
            width = high - low
        if not np.isfinite(width).all():
            raise OverflowError(f"high - low exceeds the range of {target}")
        if (width < 0).any():
            raise ValueError("high - low < 0")
        return self._real("uniform", context, shape, target) * width + low  # type: ignore[no-any-return]

    def normal(
        self, loc: Any = 0.0, scale: Any = 1.0, size: Size = None, *, dtype: DTypeLike | None = None
    ) -> Array:
        """Normal numbers with mean `loc` and standard deviation `scale`."""
        context = common_context([loc, scale])
        target = _real_dtype(dtype, context)
        loc, scale = _parameter(loc, target), _parameter(scale, target)
        shape = _shape(size, loc, scale)
        if (scale < 0).any():
            raise ValueError("scale < 0")
        return self._real("normal", context, shape, target) * scale + loc  # type: ignore[no-any-return]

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
        shape = _shape(size, low, high)
        if math.prod(shape):
            _check_bounds(low, high, target, endpoint)
        first, end = _wrapped(low), _wrapped(high)
        last = np.subtract(np.subtract(end, first), np.uint64(not endpoint))
        values: Array = self._integers(context, shape, last, target) + first
        return values.astype(target, copy=False)

    def permutation(self, x: Any, axis: int = 0) -> Array:
        """A copy of `x` in random order along `axis`; for an integer, of `arange(x)`."""
        context = common_context([x])
        if not np.ndim(x) and np.asarray(x).dtype.kind in "iu":
            return self._order(context, max(operator.index(x), 0))
        array = asarray(x)
        axis = normalize_axis_index(axis, array.ndim)
        return take(array, self._order(context, array.shape[axis]), axis=axis)

    def shuffle(self, x: Array, axis: int = 0) -> None:
        """Put a device array in random order along `axis`, in place."""
        if not isinstance(x, Array):
            raise TypeError(
                f"shuffle changes a gpuarr array, not {type(x).__name__}. Use permutation(x)."
            )
        check_writable(x)
        with context_of(x).lock:
            x[...] = self.permutation(x, normalize_axis_index(axis, x.ndim))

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
        context, shape = common_context([a, p]), _shape(size)
        if not np.ndim(a):
            if np.asarray(a).dtype.kind not in "iu":
                raise ValueError(f"a must be a sequence or an integer, not {a!r}")
            return self._sample(context, operator.index(a), shape, replace, p)
        array = asarray(a, device=context.device)
        axis = normalize_axis_index(axis, array.ndim)
        return take(array, self._sample(context, array.shape[axis], shape, replace, p), axis=axis)

    def _draw(
        self, function: Operation, context: Context, shape: Shape, final: DType, *more: Any
    ) -> Array:
        """`function` of the next counters. `final` is the dtype that will be stored."""
        layout = dense(shape, np.dtype(np.int64))
        context.check_size(layout.size * final.itemsize)
        with _lock:
            first = np.uint64(self._drawn)
            self._drawn = (self._drawn + layout.size) % 2**64
        counters = deferred(context, position(layout), layout).astype(_UINT64) + first
        return apply(function, self._key, self._stream, counters, *more)

    def _real(self, name: str, context: Context, shape: Shape, dtype: DType) -> Array:
        return self._draw(_function(f"{name}_{code(dtype)}", dtype), context, shape, dtype)

    def _integers(self, context: Context, shape: Shape, last: Any, final: DType = _UINT64) -> Array:
        """From 0 to `last`, as uint64."""
        return self._draw(_function("integer", _UINT64), context, shape, final, last)

    def _fill(self, name: str, size: Size, dtype: DTypeLike | None, out: Array | None) -> Array:
        context = common_context([out])
        target = _real_dtype(dtype, context)
        if (out := as_output(out)) is None:
            return self._real(name, context, _shape(size), target)
        if out.dtype != target:
            raise TypeError(f"out= is {out.dtype}, not {target}. Pass dtype=out.dtype.")
        if size is not None and _shape(size) != out.shape:
            raise ValueError(f"size {size} must match out.shape {out.shape} when used together")
        return deliver(self._real(name, context, out.shape, target), out)

    def _order(self, context: Context, length: int) -> Array:
        return argsort(self._integers(context, (length,), np.uint64(2**64 - 1)))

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
        arrivals = self._draw(_function("arrival", time), context, weights.shape, time, weights)
        return argsort(arrivals)[:count].reshape(shape).copy()


def default_rng(seed: Any = None) -> Generator:
    """A `Generator` seeded by integers or a `SeedSequence`, or else by the operating system."""
    return seed if isinstance(seed, Generator) else Generator(seed)


@functools.cache
def _function(name: str, result: DType) -> Operation:
    """One of `cl/math/random.cl`. All of them take uint64."""
    return Operation(f"random_{name}", lambda *given: (*[_UINT64] * len(given), result))


def _real_dtype(dtype: DTypeLike | None, context: Context) -> DType:
    target = dtypes.chosen(dtype, np.float64, context)
    if target not in (np.float32, np.float64):
        raise TypeError(f"Unsupported dtype {target} for random reals. Use float32 or float64.")
    return target


def _shape(size: Size, *parameters: Any) -> Shape:
    shape = () if size is None else checked_shape(size)
    common = broadcast_shapes([shape, *map(np.shape, parameters)])
    if size is not None and common != shape:
        raise ValueError(f"size {shape} is too small for parameters that broadcast to {common}")
    return common


def _parameter(value: Any, dtype: DType) -> Any:
    """Host values stay on the host, where checking them waits for nothing."""
    array = value if isinstance(value, Array) else host.as_numpy(value)
    if array.dtype.kind == "c":
        raise TypeError("the parameters of a distribution must be real")
    return array.astype(dtype, copy=False)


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
    return np.uint64(bound % 2**64) if isinstance(bound, int) else bound.astype(_UINT64)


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
    return asarray((chances * _WHOLE_WEIGHT).astype(_UINT64), device=context.device)
