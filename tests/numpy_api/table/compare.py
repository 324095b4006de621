"""Runs one call under NumPy and under gpuarr, and compares all that a program could notice."""

import functools
import operator
import warnings

import numpy as np
from checks import available

import gpuarr as ga

from .operands import Operands

CHECKS = ("dtype", "order", "exact order", "writeable", "aliasing", "values", "exception")
"""Those that a row can leave out. Shapes are always compared.

Without `exact order`, a result must still be in C order wherever NumPy's is.
"""

_TOLERANCES = {2: 4e-3, 4: 2e-5, 8: 1e-11}
"""By the bytes of the narrowest float involved."""


def function_of(xp, name):
    if not name.startswith("Array."):
        return operator.attrgetter(name)(xp)

    def member(array, *arguments, **options):
        value = getattr(array, name.removeprefix("Array."))
        return value(*arguments, **options) if callable(value) else value

    return member


def attempt(call, function, operands):
    """The result of the call, or the exception that it raises."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return call(function, operands)
        except Exception as error:
            return error


def assert_same_error(actual, expected):
    """NumPy's private classes, such as UFuncTypeError, count as the public ones they extend."""
    kind = next(each for each in type(expected).__mro__ if "._" not in each.__module__)
    assert isinstance(actual, kind), f"NumPy raises {expected!r}, but gpuarr gives {actual!r}"


def compare(name, row, call, dtype, layout, *, reads_values=True):
    ours, numpys = Operands(ga, dtype, layout), Operands(np, dtype, layout)
    expected = attempt(call, row.model or function_of(np, name), numpys)
    actual = attempt(call, function_of(ga, name), ours)
    checks = set(CHECKS) - set(row.unlike) - (set() if reads_values else {"values"})
    if isinstance(expected, Exception):
        is_usual = dtype == (row.dtypes or ["float32"])[0] and layout == "C"
        assert not is_usual, f"the row's call is not valid NumPy: {expected!r}"
        if "exception" in checks:
            assert_same_error(actual, expected)
        return
    if isinstance(actual, Exception):
        raise actual
    _compare_results(actual, expected, ours, numpys, checks)
    if "values" in checks:
        for pair in zip(ours.owners, numpys.owners, strict=True):
            _assert_close(*pair, ours.dtype, "the values of an operand")


def _compare_results(actual, expected, ours, numpys, checks):
    if isinstance(expected, tuple | list):
        assert isinstance(actual, tuple | list)
        assert getattr(actual, "_fields", None) == getattr(expected, "_fields", None)
        for pair in zip(actual, expected, strict=True):
            _compare_results(*pair, ours, numpys, checks)
    elif isinstance(expected, np.ndarray | np.generic) or isinstance(actual, ga.Array):
        _compare_arrays(actual, expected, ours, numpys, checks)
    elif isinstance(expected, np.dtype):
        assert available(actual) == available(expected)
    else:
        assert type(actual) is type(expected)
        assert actual == expected


def _compare_arrays(actual, expected, ours, numpys, checks):
    assert type(actual) is ga.Array
    is_array, expected = isinstance(expected, np.ndarray), np.asarray(expected)
    assert actual.shape == expected.shape, f"shape {actual.shape}, not {expected.shape}"
    facts = {
        "dtype": (actual.dtype, available(expected.dtype)),
        "order": (_memory_order(actual), _memory_order(expected)),
    }
    if "exact order" not in checks and not expected.flags.c_contiguous:
        del facts["order"]
    if is_array and "writeable" in checks:
        facts["writeable"] = actual.flags.writeable, expected.flags.writeable
    if is_array:
        facts["aliasing"] = tuple(
            list(map(functools.partial(x.xp.shares_memory, result), x.made))
            for x, result in ((ours, actual), (numpys, expected))
        )
    for check, (got, wanted) in facts.items():
        assert check not in checks or got == wanted, f"{check} {got}, not {wanted}"
    if "values" in checks:
        _assert_close(actual, expected, ours.dtype, "values")


def _memory_order(array):
    """The axes from the outermost in memory, and whether `reshape(-1)` can be a view."""
    if not array.size:
        return None
    axes = [d for d in range(array.ndim) if array.shape[d] > 1]
    by_stride = sorted(axes, key=lambda d: -abs(array.strides[d]))
    return by_stride, "C" * array.flags.c_contiguous + "F" * array.flags.f_contiguous


def _assert_close(actual, expected, given, what):
    actual = np.asarray(actual)
    if expected.dtype.kind not in "fc":
        return np.testing.assert_array_equal(actual, expected, err_msg=what)
    bits = min(np.finfo(each).bits for each in (actual.dtype, given) if each.kind in "fc")
    tolerance = _TOLERANCES[bits // 8]
    scale = float(abs(expected[np.isfinite(expected)]).max(initial=1))
    np.testing.assert_allclose(actual, expected, tolerance, tolerance * scale, err_msg=what)
