"""Each way of installing gives a package that works outside the checkout. Needs no network."""

import ast
import importlib.util
import inspect
import json
import os
import pydoc
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from processes import python_output, run_python

import gpuarr as ga
from gpuarr._runtime import compiled

pytest.importorskip("hatchling", reason="building the package needs the test extra")

ROOT = Path(__file__).parent.parent
PIP_INSTALL = ("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation")
FORM = "import gpuarr._core.node as m; print('source' if m.__file__[-3:] == '.py' else 'binary')"


@pytest.fixture(autouse=True)
def _uncompiled(monkeypatch):
    """Compiling takes a minute, so only the tests that are about it do that."""
    monkeypatch.setenv("GPUARR_COMPILED", "0")


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the working tree, since the changes under test may not be committed."""
    copy = tmp_path_factory.mktemp("source")
    for name in ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    ignored = shutil.ignore_patterns("__pycache__", "_binaries")
    for name in ("gpuarr", "cl", "tests", "docs"):
        shutil.copytree(ROOT / name, copy / name, ignore=ignored)
    return copy


def install(target, *requirement):
    python_output(*PIP_INSTALL, "--no-compile", "--target", target, *requirement)
    return target


def check_installation(source, site):
    package = site / "gpuarr"
    assert files_in(package / "cl") == files_in(source / "cl")
    assert files_in(package) >= files_in(source / "gpuarr") | {Path("py.typed")}

    outside = {"cwd": site.parent, "PYTHONPATH": site}
    where = python_output("-c", "import gpuarr._runtime.sources as s; print(s._ROOT)", **outside)
    assert Path(where).samefile(package / "cl")
    (script,) = (site / "bin").glob("gpuarr*")
    report = python_output(script, "bench", "copy", "--size", 10, "--format", "json", **outside)
    assert json.loads(report)["results"][0]["correct"]


def wheel_from_the_sdist(source, folder):
    python_output("-m", "build", "--no-isolation", "--outdir", folder, source)
    (sdist,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    with tarfile.open(sdist) as archive:
        packed = {Path(*Path(name).parts[1:]) for name in archive.getnames()}
    assert packed >= {Path("README.md"), Path("tests/conftest.py"), Path("docs/cli.md")}
    return wheel


@pytest.mark.skipif(os.name != "posix", reason="CC names the compiler")
def test_without_a_compiler_it_installs_uncompiled_and_says_so(source, tmp_path, monkeypatch):
    monkeypatch.delenv("GPUARR_COMPILED")
    with monkeypatch.context() as patch:  # PoCL may need the real one.
        patch.setenv("CC", str(tmp_path / "no-compiler"))
        wheel = wheel_from_the_sdist(source, tmp_path)
    assert wheel.name.endswith("py3-none-any.whl")
    site = install(tmp_path / "site", wheel)
    check_installation(source, site)
    said = " ".join(python_output("-m", "gpuarr", "devices", cwd=site, PYTHONPATH=site).split())
    assert "core is not compiled" in said
    assert "Install a compiler and Python's headers" in said


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_with_a_compiler_it_installs_compiled(source, tmp_path, monkeypatch):
    monkeypatch.delenv("GPUARR_COMPILED")
    monkeypatch.setenv("CFLAGS", "-O0 -Werror=incompatible-pointer-types")  # As gcc 14 has it.
    wheel = wheel_from_the_sdist(source, tmp_path)
    assert "none-any" not in wheel.name
    site = install(tmp_path / "site", wheel)
    check_installation(source, site)
    outside = {"cwd": site, "PYTHONPATH": site}
    assert python_output("-c", FORM, **outside) == "binary"
    assert python_output("-c", FORM, GPUARR_COMPILED=0, **outside) == "source"
    assert "not compiled" not in python_output("-m", "gpuarr", "devices", **outside)


@pytest.mark.parametrize("changed", ["node.py", pytest.param("node.pxd", marks=pytest.mark.slow)])
def test_a_stale_binary_is_not_run(source, tmp_path, changed):
    """An editable install, after an edit. Its binaries are absent, so importing one would fail."""
    package = shutil.copytree(source / "gpuarr", tmp_path / "gpuarr")
    (package / "_binaries").mkdir()
    (package / "_binaries" / compiled.DIGEST_FILE.name).write_text(
        load(package / "_runtime/compiled.py").digest_of_sources()
    )
    with (package / "_core" / changed).open("a") as file:
        file.write("# An edit.\n")
    child = run_python("-c", FORM, cwd=tmp_path, PYTHONPATH=tmp_path, GPUARR_COMPILED="")
    assert child.stdout.strip() == "source"
    assert "Its source has changed since it was compiled. Run `pip install" in child.stderr


def load(path):
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_a_build_reuses_only_what_came_from_the_same_source(source, tmp_path, monkeypatch):
    shutil.copytree(source / "gpuarr", tmp_path / "gpuarr")
    hook = load(Path(shutil.copy(source / "hatch_build.py", tmp_path)))
    work, loader = tmp_path / "build", hook.load_loader()

    def kept_after(edited=None, names=("node", "layout")):
        made = [work / f"{stage}/gpuarr/_core/{name}.x" for stage in "ab" for name in names]
        for path in made:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        if edited:
            (tmp_path / "gpuarr/_core" / edited).write_text("# Another version, with an old date.")
            os.utime(tmp_path / "gpuarr/_core" / edited, (0, 0))
        hook.discard_outdated(loader, work)
        return {path.stem for path in made if path.exists()}

    assert kept_after() == set()
    assert kept_after() == {"node", "layout"}
    assert kept_after("node.py") == {"layout"}
    assert kept_after("storage.pxd") == set()
    monkeypatch.setenv("CFLAGS", "-DANOTHER")
    assert kept_after() == set()


def test_every_field_of_a_compiled_class_is_declared():
    """Otherwise setting it fails, but only once it is compiled."""
    classes = {}
    for path in ROOT.glob("gpuarr/**/*.pxd"):
        declared = re.findall(
            r"^cdef class (\w+)(?:\((\w+)\))?:\n((?: .*\n|\n)*)", path.read_text(), re.M
        )
        classes |= {
            name: (path, base, set(re.findall(r"\w+", body))) for name, base, body in declared
        }
    assert {"Formula", "Layout"} < set(classes)
    missing = set()
    for name, (path, base, fields) in classes.items():
        known = fields | (classes[base][2] if base in classes else set())
        tree = ast.parse(path.with_suffix(".py").read_text("utf-8"))
        (body,) = (each for each in tree.body if getattr(each, "name", None) == name)
        for node in ast.walk(body):
            is_set = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
            if is_set and ast.unparse(node.value) == "self" and node.attr not in known:
                missing.add(f"{name}.{node.attr}")
    assert missing == set()


def test_a_mistyped_setting_is_reported(monkeypatch):
    monkeypatch.setenv("GPUARR_COMPILED", "never")
    with pytest.warns(RuntimeWarning, match="GPUARR_COMPILED='never' is not a known .* Use 0"):
        assert not compiled.is_switched_off()


def test_help_shows_signatures_and_docstrings_in_either_form():
    assert "numpy.add" in pydoc.render_doc(ga.add)
    assert "out" in inspect.signature(ga.add).parameters
    assert "axis" in inspect.signature(ga.add.reduce).parameters
    assert list(inspect.signature(ga.evaluate).parameters) == ["arrays"]
    assert "Evaluate every live array" in pydoc.render_doc(ga.synchronize)
    for name, member in inspect.getmembers(ga.Array):
        if not name.startswith("_"):
            assert inspect.getdoc(member), name
            assert not callable(member) or "self" in inspect.signature(member).parameters, name


def test_a_git_url(source, tmp_path):
    repository = shutil.copytree(source, tmp_path / "repository")
    settings = ("user.name=test", "user.email=test@localhost", "commit.gpgsign=false")
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for step in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        subprocess.run([*git, *step], cwd=repository, check=True, capture_output=True)
    check_installation(source, install(tmp_path / "site", f"git+{repository.as_uri()}"))


def test_an_editable_install_reads_the_checkouts_kernels(source, tmp_path):
    site = install(tmp_path / "site", "--editable", source)
    # The new folder and what its .pth file adds go before any other installation.
    code = (
        "import site, sys; others = sys.path[:]; site.addsitedir(sys.argv[1])\n"
        "sys.path.sort(key=others.__contains__)\n"
        "import gpuarr._runtime.sources as s; print(s._ROOT)"
    )
    assert Path(python_output("-c", code, site, cwd=tmp_path)).samefile(source / "cl")
