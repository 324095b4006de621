"""Our expansion of includes, with the system's C preprocessor as the reference."""

import random
import shutil
import subprocess

import numpy as np
import pytest

import gpuarr as ga
from gpuarr._offload import preprocessing
from gpuarr._runtime import user_programs

needs_cpp = pytest.mark.skipif(not shutil.which("cpp"), reason="needs a C preprocessor")


def cpp(*arguments, text=None):
    command = ["cpp", "-P", "-undef", "-w", "-x", "c", *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def prepared(folder, files, options=()):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n")
    return preprocessing.from_file(folder / "main.cl", None, options).text


def assert_as_cpp(folder, files, options=()):
    ours = cpp("-", text=prepared(folder, files, options))
    assert ours.split() == cpp(*options, folder / "main.cl").split()


def guarded(name, body):
    return f"#ifndef {name}\n#define {name}\n{body}\n#endif"


A, B = '#include "a.h"\n', '#include "b.h"\n'
CASES = {
    "has include": {
        "main.cl": '#if __has_include("a.h") && !__has_include( <no.h> )\nyes\n#endif\n'
        '#if __has_include("no.h")\n#elif \\\n__has_include("sub/c.h")\n__LINE__\n#endif\n'
        '#define HAS __has_include("a.h")\n#if defined(__has_include) && HAS\nagain\n#endif\n'
        '#ifndef __has_include\n#define __has_include(x) 0\n#endif\n#include "sub/c.h"',
        "a.h": "",
        "sub/c.h": '#if __has_include("c.h") && !__has_include("main.cl")\nbeside\n#endif',
    },
    "first in a skipped branch": {"main.cl": f"#if 0\n{A}#endif\n{A}{A}", "a.h": guarded("A", "a")},
    "in both branches": {"main.cl": f"#ifdef X\n{A}#else\n{A}#endif", "a.h": guarded("A", "a")},
    "a condition that changes": {
        "main.cl": f"#ifdef X\n{A}#endif\n#define X\n#ifdef X\n{A}#endif",
        "a.h": guarded("A", "a"),
    },
    "an undefined guard": {"main.cl": f"{A}#undef A\n{A}{A}", "a.h": guarded("A", "a")},
    "a guard defined elsewhere": {
        "main.cl": f"#define A\n{A}{B}",
        "a.h": guarded("A", B),
        "b.h": guarded("B", "b"),
    },
    "text after the guard": {"main.cl": A + A, "a.h": guarded("A", "a") + "\nafter"},
    "once, in a skipped branch": {
        "main.cl": A + A,
        "a.h": "#ifdef _MSC_VER\n#pragma once\n#endif\na",
    },
    "once as an operator": {"main.cl": A + A, "a.h": '_Pragma("once")\na'},
    "a template": {"main.cl": '#ifndef T\n#define T\n#include "main.cl"\n#else\nbody\n#endif'},
    "the user's own line": {"main.cl": '#line 70 "x.m"\n#if 1\n#endif\n__LINE__ __FILE__'},
}


@needs_cpp
@pytest.mark.parametrize("case", CASES)
def test_as_a_compiler_reads_it(tmp_path, case):
    assert_as_cpp(tmp_path, CASES[case])


@needs_cpp
def test_the_options_of_a_preprocessor(tmp_path):
    files = {
        "main.cl": "X Y Z\n#include <a.h>",
        "first.h": "first X",
        "one/a.h": "one\n#include_next <a.h>",
        "two/a.h": "two",
    }
    folders = [f"-I{tmp_path / 'one'}", "-isystem", str(tmp_path / "two")]
    macros = ["-DX=1", "-DY=2", "-UY", "-UZ", "-DZ=3"]
    assert_as_cpp(tmp_path, files, [*folders, *macros, "-include", str(tmp_path / "first.h")])


@needs_cpp
@pytest.mark.parametrize("seed", range(40))
def test_random_headers(tmp_path, seed):
    draw = random.Random(seed)

    def body(below, depth=0):
        lines = []
        for _ in range(draw.randint(2, 4)):
            macro = draw.choice(["P", "Q", "G0", "G1", "G2"])
            choices = [
                f"word{draw.randrange(1000)}",
                f"#{draw.choice(['define', 'undef'])} {macro}",
            ]
            choices += [f'#include "{n}.h"' for n in range(below)]
            if depth == 0:
                test = f"#{draw.choice(['ifdef', 'ifndef'])} {draw.choice('PQR')}"
                choices += [f"{test}\n{body(below, 1)}\n#else\n{body(below, 1)}\n#endif"] * 2
            lines.append(draw.choice(choices))
        return "\n".join(lines)

    files = {f"{n}.h": guarded(f"G{n}", f"in{n}\n{body(n)}") for n in range(3)}
    files |= {"3.h": f"#pragma once\nin3\n{body(3)}", "main.cl": body(4) + "\n" + body(4)}
    assert_as_cpp(tmp_path, files, ["-DP"] * (seed % 2))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "form",
    [
        guarded("H{n}", "{includes}{code}"),
        "#pragma once\n{includes}{code}",
        "#if !defined(H{n})\n#define H{n} 1\n"
        "#ifdef __OPENCL_VERSION__\n{includes}#endif\n{code}\n#endif",
    ],
)
def test_a_guarded_header_is_not_expanded_each_time(tmp_path, form, step):
    def includes(count):
        return "".join(f'#include "{n}.h"\n' for n in range(count)[::step])

    files = {f"{n}.h": form.format(n=n, includes=includes(n), code=f"int f{n};") for n in range(16)}
    text = prepared(tmp_path, files | {"main.cl": includes(16)})
    assert {text.count(f"int f{n};") for n in range(16)} <= {1, 2}


def test_has_include_on_the_device(tmp_path):
    kernel = '__kernel void k(__global int *x) {\n#if __has_include("cfg.h")\n*x = 7;\n#endif\n}'
    prepared(tmp_path, {"main.cl": kernel, "cfg.h": ""})
    x = ga.asarray([0], np.int32)
    ga.Program.from_file(tmp_path / "main.cl").k(x, global_size=1)
    assert x.tolist() == [7]
    with pytest.raises(ga.BuildError):  # Never a silent "no".
        ga.Program(kernel.replace('"cfg.h"', "NAME"), defines={"NAME": '"cfg.h"'}).k(global_size=1)


TYPEDEFS = """
typedef int row[2];
typedef row grid[3][2];
typedef __global short *shorts;
typedef signed char byte;
typedef struct { int a; } record;
typedef struct hidden opaque;
typedef void nothing;
__kernel void k(__global row *a, __global grid *b, shorts c, __global byte *d,
                __global record *e, __global opaque *f, __global nothing *g, record h) {
    a[0][1] = 5;
}
"""


def test_typedefs_are_followed_to_their_elements():
    dtypes = ["i4", "i4", "i2", "i1", "f4", "f4", "f4"]
    right = [ga.asarray(np.zeros(12, each)) for each in dtypes]
    record, kernel = np.zeros((), [("a", "i4")])[()], ga.Program(TYPEDEFS).k
    kernel(*right, record, global_size=1)
    assert right[0].tolist()[:3] == [0, 5, 0]
    for n in range(4):
        with pytest.raises(TypeError, match=f"Argument {n + 1} .*takes {np.dtype(dtypes[n])}"):
            kernel(*right[:n], right[-1], *right[n + 1 :], record, global_size=1)


def test_a_compiler_that_cannot_find_the_elements_still_knows_plain_typedefs(monkeypatch, tmp_path):
    def older(context, name, code, options, compile_program=user_programs.compile_program):
        code = code.replace("__builtin_classify_type(", "@(")
        return compile_program(context, name, code, options)

    ga.current_device()
    monkeypatch.setenv("GPUARR_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(user_programs, "must_reload", lambda binary: False)
    monkeypatch.setattr(user_programs, "compile_program", older)
    with pytest.raises(TypeError, match="takes int16"):
        ga.Program("typedef short s; __kernel void k(__global s *x) {}").k(
            ga.empty(1, "f4"), global_size=1
        )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff \r\n",
        "// a kernel",
        "int f() { return 1; }",
        "#if 0\n__kernel void k() {}\n#endif",
    ],
)
def test_a_file_without_a_kernel(tmp_path, text):
    (path := tmp_path / "kernels.cl").write_text(text, "utf-8")
    with pytest.raises(AttributeError, match=r"kernels\.cl has no kernel `k`\. It has none\."):
        ga.Program.from_file(path).k(global_size=1)


def test_a_home_folder_that_does_not_exist():
    with pytest.raises(FileNotFoundError, match="nobody-of-that-name"):
        ga.Program.from_file("~nobody-of-that-name/k.cl")
    text = preprocessing.prepare("#include <a.h>", None, None, "-I ~nobody-of-that-name").text
    assert "a.h is not in" in text
