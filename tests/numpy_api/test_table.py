"""Every public function beside NumPy's. `table/__init__.py` says how to add a row."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from checks import available
from numpy_api.table import Elsewhere, Row, all_rows
from numpy_api.table.compare import CHECKS, attempt, compare, function_of
from numpy_api.table.operands import DTYPES, LAYOUTS, Operands

import gpuarr as ga

ROWS = all_rows()
READ_DTYPES = ("int32", "complex64")
"""Besides the usual one. The values of lazy results in the others would cost too many builds."""


def distinct(row):
    """The row's names, without those that are another spelling of one before them."""
    return {function_of(ga, name): name for name in reversed(row.names)}.values()


CASES = [(name, row) for row in ROWS if isinstance(row, Row) for name in distinct(row)]


def cases(wanted=lambda name, row: True):
    chosen = [pytest.param(name, row, id=name) for name, row in CASES if wanted(name, row)]
    return pytest.mark.parametrize(("name", "row"), chosen)


def dtypes_of(row):
    return [d for d in row.dtypes or DTYPES if available(d) == d and d not in row.unlike]


def compare_all(name, row, variants):
    """Reports every variant that fails, and not only the first."""
    faults = []
    for number, dtype, layout, reads_values in variants:
        try:
            compare(name, row, row.calls[number], dtype, layout, reads_values=reads_values)
        except Exception as fault:
            faults.append(
                f"{name}, call {number}, {dtype}, {layout}: {type(fault).__name__} {fault}"
            )
    assert not faults, "\n".join(faults)


def is_numpys_own(function):
    return str(getattr(function, "__module__", "")).startswith("numpy")


def public_functions(module, prefix=""):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from public_functions(value, f"{prefix}{name}.")
        elif callable(value) and not isinstance(value, type) and not is_numpys_own(value):
            yield prefix + name


def test_every_public_function_has_a_row():
    members = [
        f"Array.{name}" for name in dir(ga.Array) if name[0] != "_" and hasattr(ga.Array, name)
    ]
    listed = {name for row in ROWS for name in row.names}
    assert sorted({*public_functions(ga), *members} - listed) == []
    methods = {name for name, _ in inspect.getmembers(ga.add, callable) if name[0] != "_"}
    assert methods <= {name.removeprefix("add.") for name in listed if name.startswith("add.")}


def test_rows_name_what_exists():
    for row in ROWS:
        if isinstance(row, Elsewhere):
            text = (Path(__file__).parents[1] / row.test_file).read_text(encoding="utf-8")
            for name in row.names:
                assert re.search(rf"\.{name.rpartition('.')[2]}\b", text), (name, row.test_file)
        else:
            assert set(row.unlike) <= {*CHECKS, *DTYPES, *LAYOUTS}, row.names


@cases()
def test_usual_case(name, row):
    dtypes = dtypes_of(row) if row.is_lazy else dtypes_of(row)[:1]
    compare_all(name, row, [(0, dtype, "C", not row.is_lazy) for dtype in dtypes])


@pytest.mark.slow
@cases()
def test_every_call_in_every_layout(name, row):
    variants = [
        (number, dtypes_of(row)[0], layout, not row.is_lazy or (number, layout) == (0, "C"))
        for number in range(len(row.calls))
        for layout in LAYOUTS
        if layout not in row.unlike
    ]
    compare_all(name, row, variants)


@pytest.mark.slow
@cases(lambda name, row: not row.is_lazy)
def test_other_dtypes(name, row):
    compare_all(name, row, [(0, dtype, "C", dtype in READ_DTYPES) for dtype in dtypes_of(row)[1:]])


def takes(name, keyword):
    function = getattr(ga, name[6:], None) if name[:6] == "Array." else function_of(ga, name)
    return callable(function) and keyword in inspect.signature(function).parameters


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "row", "keyword"),
    [
        pytest.param(name, row, keyword, id=f"{name}-{keyword}")
        for name, row in CASES
        for keyword in ("out", "dtype")
        if takes(name, keyword) and "exception" not in row.unlike
    ],
)
def test_refuses_the_result_dtypes_that_numpy_refuses(name, row, keyword):
    call, usual = row.calls[0], dtypes_of(row)[0]
    functions = {np: row.model or function_of(np, name), ga: function_of(ga, name)}
    shape = getattr(attempt(call, functions[np], Operands(np, usual, "C")), "shape", ())

    def outcome(xp, dtype):
        def with_keyword(*arguments, **options):
            options[keyword] = xp.empty(shape, dtype) if keyword == "out" else dtype
            return functions[xp](*arguments, **options)

        return attempt(call, with_keyword, Operands(xp, usual, "C"))

    for dtype in ("int32", "float16", "complex64"):
        expected = outcome(np, dtype)
        if isinstance(expected, Exception) and "unexpected keyword" not in str(expected):
            assert isinstance(outcome(ga, dtype), TypeError | ValueError), (dtype, expected)
