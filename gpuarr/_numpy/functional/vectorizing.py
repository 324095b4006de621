"""`vectorize` and `frompyfunc`, which make a function of arrays from one of single numbers."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._core.array import Array
from ..._core.operations import as_arrays, common_context
from ..._kernels.types import DType
from ..io.on_host import call_on_host, downloaded, is_for_devices, uploaded
from ..manipulation.shapes import broadcast_arrays
from .elements import Function, name_of, on_whole_arrays, warn_of_host_loop
from .slices import Signature, by_signature


class vectorize:
    """A function of arrays, made from a function of single numbers.

    The function is called on whole device arrays, once for each way through its `if`s, and checked
    against a few single elements. If that fails, a warning says why, and it runs on the host for
    each element. With a `signature`, it is called for each slice, as in `apply_along_axis`.
    """

    def __init__(
        self,
        pyfunc: Callable[..., Any] | None = None,
        otypes: Any = None,
        doc: str | None = None,
        excluded: Iterable[int | str] | None = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        if pyfunc is not None and not callable(pyfunc):
            raise TypeError("When used as a decorator, vectorize takes only keyword arguments.")
        self.otypes = None if otypes is None else [np.dtype(each) for each in otypes]
        self.excluded = set(excluded or ())
        self.cache = cache
        self.signature = signature
        self._axes = None if signature is None else Signature.parse(signature)
        self._doc = doc
        self.pyfunc = pyfunc
        if pyfunc is not None:
            self._wrap(pyfunc)

    def _wrap(self, pyfunc: Callable[..., Any]) -> None:
        functools.update_wrapper(self, pyfunc, updated=())
        self.pyfunc, self.__doc__ = pyfunc, self._doc or pyfunc.__doc__

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if (pyfunc := self.pyfunc) is None:  # As in `@vectorize(otypes=[float])`.
            self._wrap(*args)
            return self
        given: dict[Any, Any] = dict(enumerate(args)) | kwargs
        mapped = [key for key in given if key not in self.excluded]
        if not mapped:
            return pyfunc(*args, **kwargs)

        def function(*values: Any) -> tuple[Any, ...]:
            chosen = given | dict(zip(mapped, values, strict=True))
            return _as_tuple(pyfunc(*[chosen.pop(n) for n in range(len(args))], **chosen))

        operands = [given[key] for key in mapped]
        if self._axes is None:
            return _one_or_all(_vectorized(function, operands, self.otypes, pyfunc))
        arrays = as_arrays(*operands)
        return _one_or_all(by_signature(function, arrays, self._axes, self.otypes, name_of(pyfunc)))


def frompyfunc(func: Callable[..., Any], /, nin: int, nout: int, **identity: Any) -> Any:
    """As `vectorize`, with `outer`, `reduce` and `accumulate`. The last two run on the host.

    Where NumPy's results hold Python objects, these have the dtype that holds all their numbers.
    """
    return _PythonUfunc(func, np.frompyfunc(_on_host(func), nin, nout, **identity))


class _PythonUfunc:
    def __init__(self, function: Callable[..., Any], on_host: np.ufunc) -> None:
        self._function, self._on_host = function, on_host
        self.__name__ = name_of(function)
        self.nin, self.nout, self.identity = on_host.nin, on_host.nout, on_host.identity

    def __call__(self, *operands: Any) -> Any:
        if len(operands) != self.nin:
            raise TypeError(f"{self.__name__} takes {self.nin} operands, not {len(operands)}")
        return _one_or_all(self._results(operands))

    def outer(self, a: Any, b: Any, /) -> Any:
        first, second = as_arrays(a, b)
        return self(first[(..., *(None,) * second.ndim)], second)

    def reduce(self, array: Any, *arguments: Any, **options: Any) -> Any:
        return self._in_sequence(self._on_host.reduce, array, arguments, options)

    def accumulate(self, array: Any, *arguments: Any, **options: Any) -> Any:
        return self._in_sequence(self._on_host.accumulate, array, arguments, options)

    def _results(self, operands: Sequence[Any]) -> Sequence[Any]:
        def function(*values: Any) -> tuple[Any, ...]:
            result = self._function(*values)
            return (result,) if self.nout == 1 else tuple(result)

        arrays = _device_arrays(operands)
        if arrays and arrays[0].size > 1 and _first_dtypes(function, arrays):
            results = on_whole_arrays(function, arrays, None, self._function)
            if results is not None:
                return results
        on_host = call_on_host(self._on_host, *operands)
        return [
            _from_objects(each, operands) for each in ([on_host] if self.nout == 1 else on_host)
        ]

    def _in_sequence(self, method: Any, array: Any, arguments: Any, options: Any) -> Any:
        warn_of_host_loop(self.__name__, "each step needs the one before")
        objects = np.asarray(downloaded(array), object)
        return _from_objects(call_on_host(method, objects, *arguments, **options), [array])


def _vectorized(
    function: Function, operands: Sequence[Any], otypes: list[DType] | None, written: Any
) -> Sequence[Any]:
    arrays = _device_arrays(operands)
    if arrays and arrays[0].size > 1:
        # As in NumPy, the first element decides the dtypes.
        kinds = otypes or _first_dtypes(function, arrays)
        if kinds and all(map(is_for_devices, kinds)):
            results = on_whole_arrays(function, arrays, kinds, written)
            if results is not None:
                return results
    each_element = np.vectorize(_on_host(lambda *values: _one_or_all(function(*values))), otypes)
    on_host = _as_tuple(call_on_host(each_element, *operands))
    return uploaded(on_host, common_context(operands).device)  # type: ignore[no-any-return]


def _device_arrays(operands: Sequence[Any]) -> Sequence[Array] | None:
    """The operands at one shape; None if there is text, or other objects, among them."""
    values = [each if isinstance(each, Array) else np.asarray(each) for each in operands]
    return broadcast_arrays(*values) if all(is_for_devices(x.dtype) for x in values) else None


def _first_dtypes(function: Function, arrays: Sequence[Array]) -> list[DType] | None:
    """Those of the results for the first element, if these are numbers."""
    results = function(*(each.dtype.type(each.item(0)) for each in arrays))
    kinds = [each.dtype if isinstance(each, Array) else np.asarray(each).dtype for each in results]
    return kinds if all(map(is_for_devices, kinds)) and not any(map(np.ndim, results)) else None


def _on_host(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function may call ours, whose results are on the device even for a single number."""
    return lambda *values: downloaded(function(*values))


def _from_objects(objects: NDArray[Any], operands: Sequence[Any]) -> Any:
    """A device array, if all the objects are numbers."""
    boxed = np.asarray(objects, object)
    if all(isinstance(each, int | float | complex | np.number | np.bool) for each in boxed.flat):
        numbers = np.array(boxed.tolist()).reshape(boxed.shape)
        return uploaded(numbers, common_context(operands).device)
    return objects


def _as_tuple(result: Any) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)


def _one_or_all(results: Sequence[Any]) -> Any:
    return results[0] if len(results) == 1 else tuple(results)
