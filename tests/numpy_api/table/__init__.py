"""The table of all public functions, which `test_table.py` calls beside NumPy's.

Each module in `rows/` stands for one page of NumPy's manual, and is found by being there. Its list
`ROWS` holds rows such as this one:

    Row("sort argsort", lambda f, x: f(x(3, 4), axis=0), lambda f, x: f(x(2, 3, 4), None))

A call is run twice, with `f` from NumPy and from gpuarr. It takes its arrays from `x` (see
`Operands`), which gives them the dtype and the memory layout under test. Put the most telling call
first: the usual tier runs only that one, and the slow tier runs only that one over all dtypes.

A name is spelled as after `gpuarr.`: "sum", "linalg.inv", "add.reduce", "Array.sum". For a member
of `Array`, `f` takes the array first, and an attribute is read by `f(array)`.
"""

import importlib
import pkgutil
from pathlib import Path


class Row:
    """Calls of the functions with these space-separated names.

    `dtypes` are those to try, if not all; the first is the usual one. `is_lazy` marks functions
    that launch nothing until their result is read. The usual tier tries them over all dtypes but
    does not read it, since each would be a kernel build.

    `unlike` gives the reason for each intended difference from NumPy. Its key is a check to leave
    out (see `compare.CHECKS`), or a dtype or a layout not to try. `model` stands in for NumPy's
    function where that is missing or is meant to differ.
    """

    def __init__(self, names, *calls, dtypes=None, is_lazy=False, unlike=None, model=None):
        self.names = names.split()
        self.calls = calls
        self.dtypes = dtypes
        self.is_lazy = is_lazy
        self.unlike = unlike or {}
        self.model = model


class Elsewhere:
    """Functions that cannot be called beside NumPy, and the file in `tests/` that covers them."""

    def __init__(self, names, test_file):
        self.names = names.split()
        self.test_file = test_file


def all_rows():
    pages = pkgutil.iter_modules([str(Path(__file__).with_name("rows"))])
    modules = [importlib.import_module(f"{__name__}.rows.{page.name}") for page in pages]
    return [row for module in modules for row in module.ROWS]
