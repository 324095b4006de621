"""Builds main.f90 with gfortran and runs it."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import cffi

HERE = Path(__file__).resolve().parent
ROUTINES = """
bool gpu_sqrt(float *x, int64_t count);
bool gpu_multiply(double *a, double *b, double *c, int64_t rows, int64_t columns);
"""


def write_bridge(path):
    """C functions that call those of routines.py."""
    ffi = cffi.FFI()
    ffi.embedding_api(ROUTINES)
    ffi.set_source("bridge", "#include <stdbool.h>")
    ffi.embedding_init_code("import routines")
    ffi.emit_c_code(str(path))


def c_string(text):
    return '"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '"'


def python_flags():
    """What it takes to embed this Python, whether its library is shared or static."""
    variable = sysconfig.get_config_var
    search_path = os.pathsep.join(map(os.path.abspath, [HERE, *sys.path]))
    flags = [
        f"-I{sysconfig.get_path('include')}",
        f"-DPYTHON_EXECUTABLE={c_string(sys.executable)}",
        f"-DPYTHON_PATH={c_string(search_path)}",
        f"-L{variable('LIBDIR')}",
        f"-L{variable('LIBPL')}",
        f"-Wl,-rpath,{variable('LIBDIR')}",
        f"-lpython{variable('LDVERSION')}",
    ]
    if not variable("Py_ENABLE_SHARED"):
        # The program then holds the interpreter, and has to export it to NumPy and pyopencl.
        for name in ("LINKFORSHARED", "MODLIBS", "LIBS", "SYSLIBS"):
            flags += shlex.split(variable(name) or "")
    return flags


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default="build/fortran", help="for output")
    folder = parser.parse_args().folder.resolve()
    if not shutil.which("gfortran"):
        sys.exit("gfortran was not found. On Debian or Ubuntu: apt install gfortran")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit("Python's headers were not found. On Debian or Ubuntu: apt install python3-dev")

    folder.mkdir(parents=True, exist_ok=True)
    write_bridge(folder / "bridge.c")
    sources = [HERE / "main.f90", HERE / "start.c", folder / "bridge.c"]
    program = folder / "main"
    built = subprocess.run(["gfortran", "-O2", *sources, *python_flags(), "-o", program])
    sys.exit(built.returncode or subprocess.run([program]).returncode)


if __name__ == "__main__":
    main()
