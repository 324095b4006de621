"""A user's files, defines and options; build errors; and the cache."""

import re
import shutil

import numpy as np
import pytest
from processes import python_output

import gpuarr as ga
from gpuarr._offload import preprocessing
from gpuarr._runtime import user_programs

MAIN = """// Größe: 温度 \\
   #include "continued comment.h"
#include "sub folder/outer.h"
#include <library.h>
/* #include "commented.h"
*/
#ifdef NEVER
#include "missing.h"
#endif
#define TWICE(x) (2 * /* é
   */ (x))
__kernel void answer(__global REAL *out) {
    out[0] = INNER; out[1] = TWICE(OUTER); out[2] = library();
    out[3] = GIVEN; out[4] = OPTION; out[5] = __LINE__; out[6] = sizeof("// é");
}
"""
FILES = {
    "main.cl": MAIN,
    "sub folder/outer.h": '#pragma once\n  #  include "inner.h" // why\n#define OUTER 10',
    "sub folder/inner.h": '#ifndef INNER\n#define INNER 1\n#include "outer.h"\n#endif\n',
    "my library/library.h": '#include "../sub folder/outer.h"\nint library(void) { return 5; }\n',
}


def write_files(folder, files, encoding="utf-8", newline="\n"):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding, "replace", newline)


def load(folder, **changes):
    arguments = {
        "defines": {"REAL": np.float32, "GIVEN": np.float32(0.25)},
        "options": f'-cl-mad-enable -I "{folder / "my library"}" -DOPTION=3',
    }
    return ga.Program.from_file(folder / "main.cl", **arguments | changes)


def answer(program):
    out = ga.empty(7, np.float32)
    with ga.profile() as counts:
        program.answer(out, global_size=1)
    return out.tolist(), counts.builds


@pytest.fixture
def folder(tmp_path, monkeypatch):
    ga.current_device()  # PoCL's trial is remembered in the usual folder.
    monkeypatch.setenv("GPUARR_CACHE_DIR", str(tmp_path / "cache"))
    write_files(tmp_path / "my kérnels", FILES)
    return tmp_path / "my kérnels"


def test_only_a_change_rebuilds(folder):
    expected = [1, 20, 5, 0.25, 3, 14, 6]
    assert answer(load(folder)) == (expected, 1)
    user_programs.kernels_of.cache_clear()  # As in a new process.
    loaded = load(folder)
    assert answer(loaded) == (expected, 0)
    with pytest.raises(TypeError, match="`__global float \\*out`, takes float32"):
        loaded.answer(ga.empty(7, np.int32), global_size=1)

    inner = "sub folder/inner.h"
    write_files(folder, {inner: FILES[inner].replace("INNER 1", "INNER 2")})
    assert answer(load(folder)) == ([2, *expected[1:]], 1)


@pytest.mark.parametrize(
    "form", [("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_files_as_editors_save_them(folder, form):
    clean = load(folder)._source
    write_files(folder, FILES, *form)
    assert load(folder)._source == clean


def test_a_comment_in_a_legacy_encoding(folder):
    clean = load(folder)._source
    write_files(folder, {"main.cl": MAIN}, "cp1252")
    assert load(folder)._source.text == clean.text.replace("// é", "// \ufffd")


def test_options_as_a_list(folder):
    options = ["-cl-mad-enable", "-I", folder / "my library", "-D OPTION=3"]
    assert load(folder, options=options)._source == load(folder)._source


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (True, "1"),
        (-3, "-3"),
        (0.5, "0.5"),
        (-np.inf, "-INFINITY"),
        ("a + // b\n c", "a +       c"),
    ],
)
def test_defines(value, text):
    assert f"#define N {text}\n" in preprocessing.prepare("", None, {"N": value}, "").text


def test_mistakes_in_making_a_program(tmp_path):
    with pytest.raises(TypeError, match="from_file"):
        ga.Program("my kernels.cl")
    with pytest.raises(FileNotFoundError):
        ga.Program.from_file(tmp_path / "absent.cl")
    with pytest.raises(ValueError, match="name of a macro"):
        ga.Program("", defines={"a b": 1})
    with pytest.raises(TypeError, match="define N"):
        ga.Program("", defines={"N": [1]})


FAULTS = {
    "main.cl:13": ("main.cl", "= library()", "= mistake"),
    "inner.h:3": ("sub folder/inner.h", '#include "outer.h"', "mistake x;"),
    "outer.h:2": ("sub folder/outer.h", '"inner.h"', '"mistake.h"'),
}


@pytest.mark.parametrize("place", FAULTS)
def test_an_error_names_the_file_and_line(folder, place):
    name, old, new = FAULTS[place]
    write_files(folder, {name: FILES[name].replace(old, new)}, newline="\r\n")
    with pytest.raises(ga.BuildError, match=rf"{re.escape(place)}:.*mistake"):
        answer(load(folder))


def test_an_error_in_a_string_quotes_the_line():
    with pytest.raises(ga.BuildError, match=r"(?s)<source>:2:.*x\[0\] = y;"):
        ga.Program("__kernel void k(__global int *x) {\n x[0] = y;\n}").k(global_size=1)


def test_an_include_cycle_without_a_guard(tmp_path):
    write_files(tmp_path, {"a.cl": '#include "a.cl"\n__kernel void k() {}'})
    with pytest.raises(ga.BuildError, match="includes itself"):
        ga.Program.from_file(tmp_path / "a.cl").k(global_size=1)


def test_an_unknown_option():
    with pytest.raises(ga.BuildError, match="nonsense"):
        ga.Program("__kernel void k() {}", options="-nonsense").k(global_size=1)


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is not installed")
def test_a_compiler_that_ignores_line_directives(folder):
    write_files(folder, {"sub folder/inner.h": "\n\nmistake x;"})
    code = (
        "import sys, gpuarr as ga\n"
        "try: ga.Program.from_file(sys.argv[1]).answer(global_size=1)\n"
        "except ga.BuildError as error: print(error)"
    )
    printed = python_output("-c", code, folder / "main.cl", under="oclgrind", GPUARR_DEVICE="")
    assert f"{folder / 'sub folder/inner.h'}:3:1: error: unknown type name 'mistake'" in printed


def test_a_program_is_built_for_the_device_of_its_arguments(masked):
    program = ga.Program("__kernel void k(__global int *x) { *x = 4; }")
    x = ga.empty(1, np.int32, device=masked(name="another"))
    program.k(x, global_size=1)
    assert x.tolist() == [4]
