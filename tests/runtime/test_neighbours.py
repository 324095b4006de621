"""gpuarr leaves pyopencl and the environment as it found them, and needs no private name."""

import ast
import os
import sys
from pathlib import Path

import pyopencl as cl
import pytest
from processes import python_output

import gpuarr as ga
from gpuarr._runtime.device import Device
from gpuarr._runtime.drivers import pyopencl_private

TWICE = "__kernel void twice(__global int *x) { x[get_global_id(0)] *= 2; }"

BESIDE_THE_USERS_CODE = f"""
import os, subprocess, sys
import pyopencl as cl
import gpuarr as ga

def inherited():
    return subprocess.check_output([sys.executable, "-c", "import os; print(os.environ)"])

before = inherited(), dict(os.environ), cl._PYOPENCL_NO_CACHE
x = ga.asarray([1, 2], "int32")
ga.Program({TWICE!r}).twice(x, global_size=2)
assert x.tolist() == [2, 4]
assert (dict(os.environ), cl._PYOPENCL_NO_CACHE) == before[1:]
for prefix in b"POCL_", b"GPUARR_", b"PYOPENCL_":  # A driver may set variables of its own.
    assert inherited().count(prefix) == before[0].count(prefix)
assert "pyopencl.invoker" not in sys.modules

cl.Program(x.device.queue.context, {TWICE!r}).build().twice
print(len(cl.invoker.invoker_cache))
"""


def test_the_users_pyopencl_and_child_processes_see_no_change(tmp_path):
    places = {"XDG_CACHE_HOME": tmp_path, "PYOPENCL_NO_CACHE": "0"}
    ours = {"GPUARR_CACHE_DIR": ga._runtime.cache.directory()}
    assert int(python_output("-c", BESIDE_THE_USERS_CODE, **places, **ours)) >= 1


def test_an_invoker_that_the_user_has_imported_stays(monkeypatch):
    assert pyopencl_private._invoker_without_cache() is not None
    monkeypatch.setitem(sys.modules, "pyopencl.invoker", theirs := object())
    with pyopencl_private.no_invoker_cache():
        assert sys.modules["pyopencl.invoker"] is not theirs
    assert sys.modules["pyopencl.invoker"] is theirs


class PublicNamesOnly:
    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(cl, name)


def test_a_pyopencl_without_the_private_names(monkeypatch, tmp_path, request):
    found = ga.current_device()._found
    monkeypatch.setenv("GPUARR_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(pyopencl_private, "cl", PublicNamesOnly())
    pyopencl_private._invoker_without_cache.cache_clear()
    request.addfinalizer(pyopencl_private._invoker_without_cache.cache_clear)
    for builds in (1, 0):  # From source, and then from the cached binary.
        with Device(found), ga.profile() as counts:
            x = ga.asarray([1, 2], "int32")
            ga.Program(TWICE).twice(x, global_size=2)
            assert (x.tolist(), counts.builds) == ([2, 4], builds)
    with pytest.raises(ga.BuildError, match="undeclared_name"):
        ga.Program(TWICE.replace("2", "undeclared_name")).twice(x, global_size=2)


def test_only_one_module_uses_private_names():
    users = {
        path.name
        for path in Path(ga.__file__).with_name("_runtime").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute)
        and ast.unparse(node).startswith(("cl._", "pyopencl._", "pyopencl.invoker"))
    }
    assert users == {"pyopencl_private.py"}


def test_pocl_compiles_nothing_at_a_launch(tmp_path):
    if not ga.current_device()._capabilities.is_pocl or os.name == "nt":
        pytest.skip("only PoCL specialises kernels")
    code = (
        "import gpuarr as ga\n"
        "x = ga.asarray([1] * 8, 'int32')\n"
        f"for size in 2, 4: ga.Program({TWICE!r}).twice(x, global_size=8, local_size=size)\n"
        "print(x.tolist())"
    )
    assert python_output("-c", code, POCL_CACHE_DIR=tmp_path) == str([4] * 8)
    assert {each.parent.name for each in tmp_path.rglob("twice.so")} == {"0-0-0"}
