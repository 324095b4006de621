"""The cache is private and bounded, and whatever is wrong with it costs only time.

Damaged entries are in tests/runtime/test_programs.py.
"""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from processes import python_output

import gpuarr as ga
from gpuarr._kernels.matmul import tiles, tuning_file
from gpuarr._runtime import cache
from gpuarr._runtime.drivers import pocl_folder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's owners and modes")

WORK = """
import gpuarr as ga
with ga.profile() as counts:
    print(ga.sqrt(ga.asarray([4, 9], 'float32')).tolist(), counts.builds)
"""
BUILT, LOADED = "[2.0, 3.0] 1", "[2.0, 3.0] 0"
ENTRY = 1000 + len(cache._seal(b""))


@pytest.fixture
def folder(monkeypatch, tmp_path):
    ga.current_device()  # PoCL's trial is remembered in the usual folder.
    monkeypatch.setenv("GPUARR_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("GPUARR_CACHE_LIMIT", raising=False)
    return tmp_path / "cache"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def save_tuning():
    device = ga.current_device()._capabilities
    tuning = {("float32", "cpu"): tiles.defaults(device, np.dtype("float32"), "cpu")[0]}
    tuning_file.save(device, tuning)
    return device, tuning


@pytest.mark.parametrize("first", [save_tuning, lambda: None])
def test_only_the_user_can_read_it_whatever_the_umask(folder, first):
    umask = os.umask(0)
    try:
        first()
        cache.write("key", b"data")
    finally:
        os.umask(umask)
    assert not any(mode(each) & 0o077 for each in (folder, *folder.rglob("*")))


@pytest.mark.parametrize("shared", [0o775, 0o757, 0o1777])
def test_nothing_is_loaded_from_a_folder_that_others_can_write(folder, shared):
    cache.write("key", b"planted")
    folder.chmod(shared)
    assert cache.read("key") is None
    cache.write("key", b"own")
    assert cache.read("key") == b"own"
    own = folder / f"user-{os.geteuid()}"
    assert (mode(folder), mode(own)) == (shared, 0o700)
    own.chmod(shared)
    assert cache.read("key") is None


def test_nothing_is_loaded_that_another_user_owns(folder, monkeypatch):
    cache.write("key", b"planted")
    someone_else = os.geteuid() + 1
    shutil.copytree(folder, folder / f"user-{someone_else}")
    monkeypatch.setattr(os, "geteuid", lambda: someone_else)
    assert cache.read("key") is None


@pytest.mark.parametrize("kind", ["writable", "link", "folder", "pipe"])
def test_something_else_in_the_place_of_an_entry(folder, kind):
    cache.write("key", b"data")
    (entry,) = folder.iterdir()
    if kind == "writable":
        entry.chmod(0o666)
    else:
        moved = entry.rename(folder / "moved")
        make = {"link": lambda path: path.symlink_to(moved), "folder": os.mkdir, "pipe": os.mkfifo}
        make[kind](entry)
    assert cache.read("key") is None
    cache.write("key", b"new")
    assert cache.read("key") == (None if kind == "folder" else b"new")
    assert not list(folder.glob("*.tmp"))


def test_the_entry_used_longest_ago_goes_first_and_nothing_else_ever(folder, monkeypatch):
    monkeypatch.setenv("GPUARR_CACHE_LIMIT", str(4 * ENTRY))
    device, tuning = save_tuning()
    others = [tuning_file.path_for(device), folder / "results.bin", folder / "draft.tmp"]
    abandoned = folder / "gpuarr-x1.tmp"
    for path in (*others[1:], abandoned):
        path.write_bytes(bytes(ENTRY))
    for path in (*others, abandoned):
        os.utime(path, (0, 0))
    for age, key in enumerate("abcd", 1):
        cache.write(key, bytes(1000))
        os.utime(folder / cache._name(key), (age, age))
    cache.read("a")
    for key in "ef":
        cache.write(key, bytes(1000))
    assert [key for key in "abcdef" if cache.read(key)] == ["a", "d", "e", "f"]
    assert all(path.exists() for path in others)
    assert not abandoned.exists()
    assert tuning_file.load(device) == tuning


def test_the_folder_is_seldom_measured_and_stays_within_the_limit(folder, monkeypatch):
    monkeypatch.setenv("GPUARR_CACHE_LIMIT", " 0.2 mB\r\n")
    trims, trim = [], cache._trim
    monkeypatch.setattr(cache, "_trim", lambda *arguments: trims.append(1) or trim(*arguments))
    for key in range(250):
        cache.write(str(key), bytes(1000))
    assert 190_000 < sum(each.stat().st_size for each in folder.iterdir()) <= 200_000
    assert len(trims) == 50


def test_a_limit_of_nothing_and_one_that_means_nothing(folder, monkeypatch):
    monkeypatch.setenv("GPUARR_CACHE_LIMIT", "0")
    cache.write("key", b"data")
    assert not list(folder.iterdir())
    monkeypatch.setenv("GPUARR_CACHE_LIMIT", "plenty")
    with pytest.raises(ValueError, match="GPUARR_CACHE_LIMIT='plenty' is not a size"):
        cache.write("key", b"data")


@pytest.mark.parametrize("content", [b"", b"\xff\0garbage", b"[" * 100_000, None])
def test_a_damaged_tuning_file_leaves_the_default_tiles(folder, content):
    device, _ = save_tuning()
    path = tuning_file.path_for(device)
    path.unlink()
    path.mkdir() if content is None else path.write_bytes(content)
    with pytest.warns(RuntimeWarning, match="Ignoring the tuning file"):
        assert tuning_file.load(device) == {}


def test_only_abandoned_folders_of_pocl_are_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(pocl_folder, "_pocl_folders", [])
    in_use = pocl_folder._new_folder()
    starting, abandoned = (tempfile.mkdtemp(prefix="gpuarr-pocl-") for _ in range(2))
    for path in (in_use, abandoned):
        os.utime(path, (0, 0))
    new = pocl_folder._new_folder()
    assert {str(each) for each in tmp_path.iterdir()} == {in_use, starting, new}


def work_in(home, *under, **environment):
    """Every library's cache is below `home`."""
    places = {"HOME": home, "XDG_CACHE_HOME": home, "GPUARR_CACHE_DIR": "", "POCL_CACHE_DIR": ""}
    # The formula's own kernel builds faster than the interpreter.
    return python_output("-c", WORK, under=under, GPUARR_BUILD="now", **places | environment)


def test_a_file_in_the_place_of_every_folder(tmp_path):
    for name in ("gpuarr", "pocl", "pytools", "pyopencl"):
        (tmp_path / name).write_text("a file")
    assert work_in(tmp_path, POCL_CACHE_DIR=tmp_path / "pocl") == BUILT


@pytest.mark.slow
def test_garbage_in_every_file_and_no_trace_in_the_caches_of_others(tmp_path):
    assert work_in(tmp_path) == BUILT
    assert not {"pocl", "pytools", "pyopencl"} & {each.name for each in tmp_path.iterdir()}
    own_use = "import pyopencl.invoker"  # It makes its database.
    python_output("-c", own_use, XDG_CACHE_HOME=tmp_path, HOME=tmp_path)
    for path in (*tmp_path.rglob("*.bin"), *tmp_path.rglob("*.sqlite")):
        path.write_bytes(b"garbage" * 1000)
    assert work_in(tmp_path) == BUILT


def skip_unless_it_runs(*command):
    if not shutil.which(command[0]) or subprocess.run(command, capture_output=True).returncode:
        pytest.skip(f"needs {command[0]}, and the right to use it")


@pytest.mark.slow
def test_read_only(tmp_path):
    under = ()
    if os.geteuid() == 0:  # Modes bind root only without this capability.
        under = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
        skip_unless_it_runs(*under, "true")
    for name in ("gpuarr", "pocl", "pytools"):
        (tmp_path / name).mkdir(0o500)
    assert subprocess.run([*under, "touch", tmp_path / "pocl/x"], capture_output=True).returncode
    assert work_in(tmp_path, *under, POCL_CACHE_DIR=tmp_path / "pocl") == BUILT
    assert not list((tmp_path / "gpuarr").iterdir())


@pytest.mark.slow
def test_a_full_disk(tmp_path):
    fill = 'mount -t tmpfs -o size=4k full "$0" && head -c 4096 /dev/zero > "$0/all" && exec "$@"'
    under = ("unshare", "--map-root-user", "--mount", "sh", "-c", fill, tmp_path)
    skip_unless_it_runs(*under, "true")
    assert work_in(tmp_path, *under, POCL_CACHE_DIR=tmp_path / "pocl") == BUILT


@pytest.mark.slow
def test_eight_processes_share_one_cold_cache(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        outputs = set(threads.map(work_in, [tmp_path] * 8))
    assert {BUILT} <= outputs <= {BUILT, LOADED}
    assert work_in(tmp_path) == LOADED
    assert not list(tmp_path.rglob("*.tmp"))
