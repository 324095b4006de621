"""Compiles the host path with Cython when the package is built. Without a compiler, it is left out.

In a checkout, `python hatch_build.py` compiles it again after a change. docs/compiling.md has more.
"""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
# C types come from the .pxd files alone: an annotation such as `int` would refuse NumPy's integers.
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "nonecheck": True,
    "auto_pickle": False,
}
# More optimisation takes twice as long to compile, for a few percent.
FLAGS = [] if sys.platform == "win32" else ["-O1", "-g0"]


def load_loader():
    """The module that lists what is compiled. Importing the package would need NumPy."""
    spec = importlib.util.spec_from_file_location("loader", ROOT / "gpuarr/_runtime/compiled.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def compile_core(loader):
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension

    work, jobs = ROOT / "build" / sys.implementation.cache_tag, os.cpu_count() or 1
    digest = loader.digest_of_sources()
    flags = [] if "CFLAGS" in os.environ else FLAGS
    extensions = [
        Extension(name, [str(loader.source_of(name).relative_to(ROOT))], extra_compile_args=flags)
        for name in loader.MODULES
    ]
    # Cython does not follow every relative cimport, so a changed .pxd file rebuilds everything.
    declared = max(path.stat().st_mtime for path in ROOT.glob("gpuarr/**/*.pxd"))
    extensions = cythonize(
        extensions,
        force=any(path.stat().st_mtime < declared for path in work.glob("c/**/*.c")),
        build_dir=str(work / "c"),
        compiler_directives=DIRECTIVES,
        nthreads=jobs if sys.platform == "linux" else 0,  # Elsewhere, workers import this file.
        quiet=True,
    )
    command = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    command.build_lib, command.build_temp = str(work / "lib"), str(work / "objects")
    command.parallel = jobs
    command.ensure_finalized()
    command.run()

    shutil.rmtree(loader.FOLDER, ignore_errors=True)
    loader.FOLDER.mkdir()
    for name in loader.MODULES:
        shutil.copy(command.get_ext_fullpath(name), loader.binary_of(name))
    loader.DIGEST_FILE.write_text(digest, encoding="ascii")


class Hook(BuildHookInterface):
    def initialize(self, version, build_data):
        from setuptools.errors import CCompilerError, ExecError, PlatformError

        loader = load_loader()
        if loader.is_switched_off():
            return
        try:
            compile_core(loader)
        except (CCompilerError, ExecError, PlatformError) as error:
            if "CIBUILDWHEEL" in os.environ:
                raise
            self.app.display_warning(f"gpuarr's core stays uncompiled, and so slower: {error}")
            return
        if version != "editable":
            build_data.update(pure_python=False, infer_tag=True)
            build_data["artifacts"].append(f"/{loader.FOLDER.relative_to(ROOT).as_posix()}/")


if __name__ == "__main__":
    os.chdir(ROOT)
    compile_core(load_loader())
