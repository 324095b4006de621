"""Each way of installing gives a package that works outside the checkout. Needs no network."""

import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from processes import python_output

pytest.importorskip("hatchling", reason="building the package needs the test extra")

ROOT = Path(__file__).parent.parent
PIP_INSTALL = ("-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation")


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


def test_a_wheel_built_from_the_sdist(source, tmp_path):
    python_output("-m", "build", "--no-isolation", "--outdir", tmp_path, source)
    (sdist,), (wheel,) = tmp_path.glob("*.tar.gz"), tmp_path.glob("*.whl")
    with tarfile.open(sdist) as archive:
        packed = {Path(*Path(name).parts[1:]) for name in archive.getnames()}
    assert packed >= {Path("README.md"), Path("tests/conftest.py"), Path("docs/cli.md")}
    check_installation(source, install(tmp_path / "site", wheel))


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
