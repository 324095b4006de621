"""NumPy's functions that make text of arrays and numbers. Each downloads what it is given."""

from __future__ import annotations

from typing import Any

import numpy as np

from .on_host import call_on_host, downloaded


def array2string(a: Any, *arguments: Any, **options: Any) -> str:
    """The elements as text, with the options of `numpy.array2string`."""
    return np.array2string(np.asanyarray(downloaded(a)), *arguments, **options)


def array_repr(arr: Any, *arguments: Any, **options: Any) -> str:
    """The `repr` that a NumPy array of these values has."""
    return np.array_repr(np.asanyarray(downloaded(arr)), *arguments, **options)


def array_str(a: Any, *arguments: Any, **options: Any) -> str:
    """`str(a)`, with the options of `numpy.array_str`."""
    return np.array_str(np.asanyarray(downloaded(a)), *arguments, **options)


def format_float_positional(x: Any, *arguments: Any, **options: Any) -> str:
    """A float without an exponent, in the fewest digits that tell it from others of its dtype."""
    return np.format_float_positional(_number(x), *arguments, **options)


def format_float_scientific(x: Any, *arguments: Any, **options: Any) -> str:
    """As `format_float_positional`, but with an exponent."""
    return np.format_float_scientific(_number(x), *arguments, **options)


def binary_repr(num: Any, width: int | None = None) -> str:
    """An integer in binary; with `width`, in two's complement."""
    return str(call_on_host(np.binary_repr, num, width))


def base_repr(number: Any, base: int = 2, padding: int = 0) -> str:
    """An integer in a base from 2 to 36."""
    return str(call_on_host(np.base_repr, number, base, padding))


def _number(value: Any) -> Any:
    """A scalar of the value's own dtype, which decides how many digits are shown."""
    return np.asarray(value)[()]
