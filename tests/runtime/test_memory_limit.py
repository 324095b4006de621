"""Limits as people write them, and what the host can spare."""

import numpy as np
import pytest
from processes import run_python

import gpuarr as ga
from gpuarr._runtime import host_memory
from gpuarr._runtime.budget import limit_in_bytes

MB = 1 << 20


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ("512MB", 512_000_000),
        (" 512 mb\r\n", 512_000_000),
        ("512m", 512_000_000),
        ("2 GiB", 2 << 30),
        ("2\N{NO-BREAK SPACE}gib", 2 << 30),
        ("2Gi", 2 << 30),
        ("1.5kB", 1500),
        (".5 TiB", 1 << 39),
        ("1e9", 10**9),
        ("4096", 4096),
        ("4096 B", 4096),
        ("50%", 500),
        ("12.5 %", 125),
        (4096, 4096),
        (2e9, 2 * 10**9),
        (np.int64(7), 7),
    ],
)
def test_a_limit_as_it_is_typed(monkeypatch, limit, expected):
    assert limit_in_bytes(limit, 1000) == expected
    monkeypatch.setenv("GPUARR_MEMORY_LIMIT", str(limit))
    assert limit_in_bytes(None, 1000) == expected


@pytest.mark.parametrize(
    "limit", ["", "lots", "0", "-1GB", "0.5", "150%", "1,5GB", "2 GB RAM", 0, 0.5, np.nan, np.inf]
)
def test_a_limit_that_means_nothing(limit):
    before = ga.current_device().memory().limit
    with pytest.raises(ValueError, match=r"is not a memory limit.*512MB"):
        ga.current_device().set_memory_limit(limit)
    assert ga.current_device().memory().limit == before


@pytest.mark.parametrize("limit", [True, [1], b"1GB"])
def test_a_limit_of_the_wrong_type(limit):
    with pytest.raises(TypeError, match="number of bytes"):
        ga.current_device().set_memory_limit(limit)


def test_a_blank_setting_is_no_limit(monkeypatch):
    monkeypatch.setenv("GPUARR_MEMORY_LIMIT", " ")
    assert limit_in_bytes(None, 1000) == 1000


@pytest.mark.parametrize(
    ("setting", "message"),
    [("1 mb", "the limit is 1.00 MB"), ("plenty", "GPUARR_MEMORY_LIMIT='plenty' is not a")],
)
def test_the_setting_reaches_a_device(setting, message):
    script = "import gpuarr; gpuarr.empty(2_000_000, 'uint8')"
    assert message in run_python("-c", script, GPUARR_MEMORY_LIMIT=setting).stderr


@pytest.fixture
def linux(tmp_path, monkeypatch):
    """`linux(files)` sets what the system reports, on a machine of 8000 MB."""

    def write(files=(), *, available=6000, swap=0, granted=100, touched=100):
        standard = {
            "proc/meminfo": f"MemTotal:   {8000 << 10} kB\nMemAvailable: {available << 10} kB\n"
            f"Active(anon):  1 kB\nSwapFree: {swap << 10} kB\nHugePages_Total:   0\n",
            "proc/self/status": f"Name:\tpython\nVmData:\t {granted << 10} kB\n"
            f"RssAnon:\t {touched << 10} kB\nVmSwap:\t 0 kB\n",
        }
        for name, text in (standard | dict(files)).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(host_memory, "ROOT", tmp_path)
    return write


def test_another_system_reports_nothing(linux):
    assert host_memory.read() is None


def test_a_plain_machine(linux):
    linux(swap=500, granted=900, touched=200)
    assert host_memory.read() == (8000 * MB, 6500 * MB, 700 * MB)


def test_the_cache_of_zfs_is_available(linux):
    figures = f"name type data\nc_min   4    {250 * MB}\nsize    4    {4000 * MB}\nhdr_size 4 9"
    linux({"proc/spl/kstat/zfs/arcstats": figures}, available=100)
    assert host_memory.read().available == 3850 * MB


def test_the_tightest_control_group_counts(linux):
    linux(
        {
            "proc/self/cgroup": "0::/jobs/one",
            "sys/fs/cgroup/jobs/one/memory.max": "max",
            "sys/fs/cgroup/jobs/one/memory.current": 100 * MB,
            "sys/fs/cgroup/jobs/memory.max": 1000 * MB,
            "sys/fs/cgroup/jobs/memory.current": 900 * MB,
            "sys/fs/cgroup/jobs/memory.stat": f"anon 5\nactive_file {MB}\n"
            f"inactive_file {90 * MB}\nslab_reclaimable {9 * MB}",
        }
    )
    assert host_memory.read() == (1000 * MB, 200 * MB, 0)


@pytest.mark.parametrize(("limit", "expected"), [(512 * MB, (512, 262)), (2**63, (8000, 6000))])
def test_a_container_that_is_told_the_path_of_the_host(linux, limit, expected):
    linux(
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/other\n4:memory:/docker/3f2a\n0::/",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": limit,
            "sys/fs/cgroup/memory/memory.usage_in_bytes": 300 * MB,
            "sys/fs/cgroup/memory/memory.stat": f"inactive_file 0\ntotal_inactive_file {50 * MB}",
        }
    )
    assert host_memory.read()[:2] == tuple(each * MB for each in expected)


@pytest.fixture
def on_the_host(linux, masked):
    """A CPU on the machine that `linux` describes. 256 MB of that are always left alone."""
    linux()
    with masked(kind="CPU", unified_memory=True, global_memory=12345) as device:
        device.release_pool()
        yield device


def test_a_share_of_a_cpu_is_a_share_of_the_host(on_the_host):
    on_the_host.set_memory_limit("25%")
    assert on_the_host.memory().limit == 2000 * MB
    on_the_host.set_memory_limit(None)


def test_a_cpu_refuses_what_the_host_cannot_fill(on_the_host, linux):
    linux(available=256 + 20)
    ga.empty(20 * MB, np.uint8)
    with pytest.raises(ga.OutOfMemoryError, match=r"host's memory, of which 21\.0 MB is free"):
        ga.empty(21 * MB, np.uint8)
    with pytest.raises(ga.OutOfMemoryError, match="page-locked"):
        ga.pinned_empty(21 * MB, np.uint8)


def test_a_limit_above_the_host_turns_its_check_off(on_the_host, linux):
    linux(available=256)
    with pytest.raises(ga.OutOfMemoryError, match=r"LIMIT above 8\.39 GB turns this check off"):
        ga.empty(20 * MB, np.uint8)
    on_the_host.set_memory_limit("9 GB")
    kept = ga.empty(20 * MB, np.uint8)
    on_the_host.set_memory_limit(None)
    assert on_the_host.memory().used >= kept.nbytes


def test_untouched_buffers_count_as_taken(on_the_host, linux):
    linux(available=256 + 40, granted=5000)  # Threads' stacks, for one, are never all filled.
    kept = [ga.empty(16 * MB, np.uint8) for _ in range(2)]
    with pytest.raises(ga.OutOfMemoryError, match=r"8\.39 MB is free"):
        ga.empty(16 * MB, np.uint8)
    linux(available=256 + 40)  # Once they are filled, the figure for the machine includes them.
    kept.append(ga.empty(16 * MB, np.uint8))


def test_small_buffers_add_up(on_the_host, linux):
    linux(available=256 + 8, granted=5000)
    with pytest.raises(ga.OutOfMemoryError, match="host's memory"):
        [ga.empty(MB, np.uint8) for _ in range(40)]


def test_an_idle_pool_does_not_keep_much_of_the_host(on_the_host, monkeypatch):
    monkeypatch.setattr(on_the_host._context.memory, "_capacity", 100 * MB)
    for size in range(16, 30):
        ga.empty(size * MB, np.uint8)
        assert on_the_host.memory().pooled <= (25 + size) * MB


def test_a_discrete_gpu_ignores_the_host(linux, masked):
    linux(available=1)
    with masked(kind="discrete GPU", unified_memory=False, global_memory=64 * MB) as device:
        ga.empty(20 * MB, np.uint8)
        assert device.memory().limit == 64 * MB
