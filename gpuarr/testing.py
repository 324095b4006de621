"""`numpy.testing`, with assertions that download the device arrays they are given."""

import functools as _functools
import typing as _typing

import numpy.testing as _numpy
from numpy.testing import *

from ._numpy.io.on_host import call_on_host as _call_on_host


def _on_host(assertion: _typing.Callable[..., _typing.Any]) -> _typing.Callable[..., _typing.Any]:
    """Some of NumPy's assertions would take any array but their own for a single number."""

    @_functools.wraps(assertion)
    def download_and_assert(*arguments: _typing.Any, **options: _typing.Any) -> _typing.Any:
        __tracebackhide__ = True
        return _call_on_host(assertion, *arguments, **options)

    download_and_assert.__module__ = __name__
    return download_and_assert


if not _typing.TYPE_CHECKING:  # The signatures are those that the star import has shown.
    assert_allclose = _on_host(_numpy.assert_allclose)
    assert_almost_equal = _on_host(_numpy.assert_almost_equal)
    assert_approx_equal = _on_host(_numpy.assert_approx_equal)
    assert_array_almost_equal = _on_host(_numpy.assert_array_almost_equal)
    assert_array_almost_equal_nulp = _on_host(_numpy.assert_array_almost_equal_nulp)
    assert_array_equal = _on_host(_numpy.assert_array_equal)
    assert_array_less = _on_host(_numpy.assert_array_less)
    assert_array_max_ulp = _on_host(_numpy.assert_array_max_ulp)
    assert_equal = _on_host(_numpy.assert_equal)
