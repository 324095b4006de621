"""`gpuarr devices`."""

import re

import driver_records as records
import pytest

import gpuarr as ga
from gpuarr._diagnostics import bandwidth
from gpuarr._runtime import compiled


@pytest.fixture(autouse=True)
def _as_if_compiled(monkeypatch):
    monkeypatch.setattr(compiled, "problem", None)


def test_lists_specs_limits_features_and_problems(command, install):
    install([records.M1], [records.GTX_1660, records.H100], [records.RADEON_CLOVER])
    result = command("devices")
    h100, gtx, m1, clover = (" ".join(each.split()) for each in result.stdout.strip().split("\n\n"))
    assert result.exit_code == 0
    assert h100.startswith("0 NVIDIA H100 80GB HBM3 (default) select with --device nvidia kind")
    assert "memory 79 GiB; largest array 19.8 GiB limits groups of 1024, 48 KiB" in h100
    assert "Ti select with --device nvidia:1 " in gtx
    assert m1.endswith("lacks float64, float32 denormals")
    assert "(unusable) driver Clover 19.2.1 problem Its driver offers OpenCL C 1.1" in clover
    assert max(map(len, result.stdout.splitlines())) <= 100


def test_a_stale_variable_does_not_hide_the_list(command, install, monkeypatch):
    install([records.M1])
    monkeypatch.setenv("GPUARR_DEVICE", "nvidia")
    result = command("devices")
    assert "Apple M1" in result.stdout
    assert result.stderr == "No usable OpenCL device matches GPUARR_DEVICE='nvidia'.\n"


def test_no_usable_device(command, install):
    install([records.FPGA_EMULATOR])
    result = command("devices")
    assert result.exit_code == 1
    assert "(unusable)" in result.stdout
    assert result.stderr.startswith("Error: No usable OpenCL device was found. ")


def test_measure_times_real_transfers(command, monkeypatch):
    current, timed, moved = ga.current_device(), bandwidth.timed, []

    def once(work, prepare):
        timed(work, prepare, 1)
        timing = timed(work, prepare, 1)  # Nothing that an earlier run kept may stand in.
        counts = timing.counts
        moved.append((counts.launches, counts.bytes_uploaded, counts.bytes_downloaded))
        return timing

    size = 2 << 20
    monkeypatch.setattr(ga, "devices", lambda: [current])
    monkeypatch.setattr(bandwidth, "MEASURED_BYTES", size)
    monkeypatch.setattr(bandwidth, "timed", once)
    result = command("devices", "--measure")
    assert moved == [(1, 0, 0), *[(0, size, 0), (0, 0, size)] * 2]
    assert re.search(r"copy +[\d.,]+ GB/s", result.stdout)
    assert re.findall(r"(\w+) +upload .* GB/s, download .* GB/s", result.stdout) == [
        "pageable",
        "pinned",
    ]
