"""What holds for every module of `gpuarr.scipy`.

These functions have no rows in the table of `numpy_api`. Each is instead compared with SciPy in a
file of this folder whose path starts with its module's name, such as `test_special.py` or
`sparse/test_products.py`.
"""

import importlib
import inspect
import re
from pathlib import Path

import pytest
from processes import run_python

import gpuarr.scipy

HERE = Path(__file__).parent


def public_modules(package=gpuarr.scipy):
    yield package
    for name in package.__all__:
        if inspect.ismodule(getattr(package, name)):
            yield from public_modules(getattr(package, name))


def each_of(modules):
    return pytest.mark.parametrize("module", modules, ids=lambda module: module.__name__)


MODULES = list(public_modules())


def scipys(module):
    return importlib.import_module(module.__name__.removeprefix("gpuarr."))


@each_of(MODULES)
def test_every_name_is_one_of_scipys(module):
    assert [name for name in module.__all__ if not hasattr(scipys(module), name)] == []


@each_of(MODULES[1:])
def test_every_name_has_a_test(module):
    area = module.__name__.split(".")[2]
    files = [*HERE.glob(f"test_{area}*.py"), *HERE.glob(f"{area}/*.py")]
    words = set(re.findall(r"\w+", " ".join(file.read_text(encoding="utf-8") for file in files)))
    assert [name for name in module.__all__ if name not in words] == []


@each_of(MODULES)
def test_a_missing_name_is_named(module):
    name = next(n for n in scipys(module).__all__ if n not in module.__all__ and n[0] != "_")
    with pytest.raises(AttributeError, match=f"not implement {scipys(module).__name__}.{name}"):
        getattr(module, name)


def test_it_is_loaded_on_request_and_without_scipy():
    child = run_python(
        "-c",
        "import sys; sys.modules['scipy'] = None; import gpuarr\n"
        "assert not {'gpuarr.scipy', 'gpuarr._scipy'} & set(sys.modules)\n"
        "from gpuarr.scipy import *",
    )
    assert child.returncode == 0, child.stderr


def test_the_way_round_for_a_sparse_matrix_is_to_scipy():
    from gpuarr.scipy.sparse import linalg

    with pytest.raises(AttributeError, match=r"spsolve.*A.to_scipy\(\)"):
        _ = linalg.spsolve
