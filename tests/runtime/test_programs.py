"""Building programs, and keeping them in the process and on disk."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from processes import python_output

import gpuarr as ga
from gpuarr._runtime import cache, programs
from gpuarr._runtime.device import Device


@pytest.fixture
def folder(monkeypatch, tmp_path):
    ga.current_device()  # PoCL's trial is remembered in the usual folder.
    monkeypatch.setenv("GPUARR_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def builds_in_a_new_context():
    context = Device(ga.current_device()._found)._context
    values = np.arange(4, dtype=np.int32)
    buffer = context.allocate(values.nbytes)
    context.upload(buffer, values)
    with ga.profile() as counts:
        kernel = context.kernel("add_one", ["trial.cl"], {})
        assert context.kernel("add_one", ["trial.cl"], {}) is kernel
    kernel.launch((4,), (1,), [buffer])
    context.download(values, buffer)
    assert values.tolist() == [1, 2, 3, 4]
    return counts.builds


def test_a_second_process_compiles_nothing(folder, monkeypatch):
    monkeypatch.setenv("GPUARR_BUILD", "now")  # Faster than building the interpreter.
    code = (
        "import gpuarr as ga\n"
        "with ga.profile() as counts:\n"
        "    print(ga.sqrt(ga.asarray([4, 9], 'float32')).tolist(), counts.builds)"
    )
    assert python_output("-c", code, PYTHONHASHSEED=1) == "[2.0, 3.0] 1"
    assert python_output("-c", code, PYTHONHASHSEED=2) == "[2.0, 3.0] 0"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
        lambda data: data.replace(b"gpuarr cache 1", b"gpuarr cache 2", 1),
    ],
    ids=["empty", "truncated", "one bit", "another version"],
)
def test_a_damaged_entry_is_rebuilt(folder, damage):
    assert builds_in_a_new_context() == 1
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert builds_in_a_new_context() == 1
    assert builds_in_a_new_context() == 0


def test_a_binary_that_the_driver_refuses_is_rebuilt(folder, monkeypatch):
    monkeypatch.setattr(cache, "read", lambda key: b"not a program" * 100)
    assert builds_in_a_new_context() == 1


def test_a_binary_is_not_shared_between_pocls_methods(folder, monkeypatch):
    if not ga.current_device()._capabilities.is_pocl:
        pytest.skip("a setting of PoCL")
    for method, builds in ("loops", 1), ("loopvec", 1), ("loops", 0):
        monkeypatch.setenv("POCL_WORK_GROUP_METHOD", method)
        assert builds_in_a_new_context() == builds


def test_a_folder_that_cannot_be_made_costs_only_time(folder):
    folder.write_text("a file")
    assert [builds_in_a_new_context(), builds_in_a_new_context()] == [1, 1]


def test_the_folder_as_people_type_it(monkeypatch):
    monkeypatch.setenv("GPUARR_CACHE_DIR", " ~/kernels\r\n")
    assert str(cache.directory()) == os.path.expanduser(f"~{os.sep}kernels")
    monkeypatch.setenv("GPUARR_CACHE_DIR", " ")
    assert "gpuarr" in cache.directory().parts


def test_readers_never_see_half_an_entry(folder):
    versions = [bytes([n]) * 500_000 for n in range(4)]
    cache.write("key", versions[0])

    def write_and_read(n):
        cache.write("key", versions[n % 4])
        return cache.read("key") in versions

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(write_and_read, range(60)))
    assert len(list(folder.iterdir())) == 1


def test_a_failed_write_keeps_the_old_entry(folder, monkeypatch):
    def disk_full(*paths):
        raise OSError("No space left on device")

    cache.write("key", b"old")
    monkeypatch.setattr(os, "replace", disk_full)
    cache.write("key", b"new")
    assert cache.read("key") == b"old"
    assert len(list(folder.iterdir())) == 1


def test_a_build_error_holds_the_compilers_log(folder):
    device = ga.current_device()
    source = "__kernel void broken(__global int *x) { x[0] = undeclared_name; }"
    with pytest.raises(ga.BuildError, match=r"(?s)`broken`.*undeclared_name") as caught:
        programs.build_kernel(device._context, "broken", source, None)
    assert device.name in str(caught.value)
    assert not folder.exists()
