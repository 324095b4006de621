"""The one list of NumPy's public names that gpuarr does not have.

`tests/numpy_api/test_every_name.py` walks the installed NumPy against it, the API page shows it,
and asking for one of the names raises its reason and its way round.
"""

from __future__ import annotations

from typing import NamedTuple


class Group(NamedTuple):
    """Names that are absent for one reason."""

    paths: str
    """Spelled as after `numpy.`, with spaces between them."""
    reason: str
    way_round: str

    @property
    def names(self) -> list[str]:
        return self.paths.split()


_WITH_NUMPY = "Keep these in NumPy, and pass gpuarr the numbers."

LEFT_OUT = (
    Group(
        "bytes_ char character flexible object_ str_ strings",
        "A device holds no text and no Python objects.",
        _WITH_NUMPY,
    ),
    Group(
        "busday_count busday_offset busdaycalendar datetime64 datetime_as_string datetime_data "
        "is_busday isnat timedelta64",
        "A device holds no dates or durations.",
        "Keep these in NumPy, and pass gpuarr `dates.astype('int64')`.",
    ),
    Group(
        "rec recarray record void",
        "A device holds no records.",
        "Make an array of each field.",
    ),
    Group(
        "ma",
        "There are no masked arrays.",
        "Use `where=`, or NaN with `nanmean` and its relatives.",
    ),
    Group(
        "asmatrix bmat matrix",
        "There is no matrix class.",
        "Use arrays of two dimensions, with `@` and `block`.",
    ),
    Group(
        # Which of the names with a size NumPy has depends on the platform.
        "clongdouble complex192 complex256 float96 float128 longdouble",
        "No device has long doubles.",
        "Use float64 or complex128.",
    ),
    Group(
        "ctypeslib f2py get_include memmap",
        "The host cannot address a device's memory.",
        "Use NumPy's, and move the values with `asarray`, `asnumpy` or `with x.host()`.",
    ),
    Group(
        "ndarray.ctypes ndarray.data ndarray.getfield ndarray.setfield",
        "The host cannot address a device array's bytes.",
        "Use `x.view(dtype)` or `x.tobytes()`, or the NumPy array of `with x.host()`.",
    ),
    Group(
        "ndarray.base",
        "Views own their memory together.",
        "Ask `shares_memory`.",
    ),
    Group(
        "random.BitGenerator random.MT19937 random.PCG64 random.PCG64DXSM random.Philox "
        "random.SFC64 random.bit_generator random.mtrand",
        "Every generator draws from one kind of stream, whose numbers can be made in any order.",
        "Pass the seed itself to `default_rng` or `RandomState`.",
    ),
    Group(
        "in1d trapz",
        "NumPy has removed it too.",
        "Use `isin` for `in1d`, and `trapezoid` for `trapz`.",
    ),
    Group(
        "core random.test test",
        "This is about NumPy's own insides.",
        "Import it from NumPy. `gpuarr selftest` tests a device.",
    ),
)


def absence(owner: str, name: str) -> AttributeError:
    """The error for a name that `gpuarr`, or its submodule or class `owner`, does not have."""
    path = f"{owner}.{name}".lstrip(".")
    for group in LEFT_OUT:
        if path in group.names:
            return AttributeError(f"gpuarr leaves out {path}. {group.reason} {group.way_round}")
    return AttributeError(f"module {f'gpuarr.{owner}'.rstrip('.')!r} has no attribute {name!r}")
