"""`gpuarr bench`, at small sizes."""

import csv
import dataclasses
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import gpuarr as ga
from gpuarr._cli.bench import command as bench_module
from gpuarr._diagnostics.bench.catalogue import WORKLOADS
from gpuarr._diagnostics.bench.report import PHASES, Sweep

SMALL = ("bench", "copy", "--size", "10,50", "--repeat", 1)


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def replace_run(monkeypatch, run):
    monkeypatch.setitem(WORKLOADS, "copy", dataclasses.replace(WORKLOADS["copy"], run=run))


def test_every_workload(command):
    result = command("bench", "--size", 101, "--steps", 5, "--repeat", 1, "--output", "all.json")
    assert result.exit_code == 0, result.output
    assert max(map(len, result.stdout.splitlines())) <= 100
    report = json.loads(Path("all.json").read_text())
    rows = {row["workload"]: row for row in report["results"]}
    assert list(rows) == list(WORKLOADS)
    assert report["complete"]
    assert all(each["correct"] for each in report["results"] + report["examples"])
    assert {each["workload"] for each in report["examples"]} >= {"sqrt", "matmul", "trig"}

    for name in ("sqrt", "sqrt-in-place", "multiply", "copy", "trig"):
        assert rows[name]["launches"] == 1
    for name in ("multiply", "copy", "smooth"):
        assert rows[name]["error"] == 0
    residual = np.dtype(rows["jacobi"]["dtype"]).itemsize
    for name, row in rows.items():
        assert row["bytes_uploaded"] == 0
        assert row["bytes_downloaded"] == (5 * residual if name == "jacobi" else 0)
    assert rows["copy"]["rate"] == pytest.approx(8e-9 * 101**2 / rows["copy"]["resident_seconds"])
    product = rows["matmul"]
    assert product["rate"] == pytest.approx(2e-9 * 101**3 / product["resident_seconds"])


def test_the_stored_formats_are_as_documented(command):
    document = json.loads(command(*SMALL, "--format", " JSON ").stdout)
    lines = list(csv.DictReader(command(*SMALL, "--format", "csv").stdout.splitlines()))
    assert document["format_version"] == 1
    assert [(each["format_version"], each["shape"], each["correct"]) for each in lines] == [
        ("1", "10x10", "true"),
        ("1", "50x50", "true"),
    ]
    page = (Path(__file__).parents[2] / "docs" / "cli.md").read_text(encoding="utf-8")
    fields = {*document, *document["device"], *document["results"][0], *lines[0]}
    assert fields <= set(re.findall(r"`(\w+)`", page))


@pytest.mark.parametrize(
    ("speedups", "size"), [([0.5, 2, 3], 1), ([2, 0.5, 3], 2), ([2, 3, 0.5], None), ([2], 0)]
)
def test_the_device_wins_from_where_it_no_longer_loses(speedups, size):
    row = dataclasses.make_dataclass("Row", ["size", "speedup"])
    sweep = Sweep("copy", "float32", [row(*each) for each in enumerate(speedups)])
    assert getattr(sweep.wins_from(with_transfers=False), "size", None) == size


@pytest.mark.parametrize("value", [1e-3, np.nan])
def test_a_wrong_result_fails(command, monkeypatch, value):
    def one_wrong_element(xp, source, target):
        values = np.array(source)
        values[-1, -1] += value if xp is ga else 0
        return (xp.asarray(values),)

    replace_run(monkeypatch, one_wrong_element)
    result = command(*SMALL, "--output", "report.JSON")
    assert result.exit_code == 1
    assert result.stdout.count("WRONG") == 2
    assert "Wrong result: copy float32 10x10; copy float32 50x50" in result.stderr
    assert not any(row["correct"] for row in json.loads(Path("report.JSON").read_text())["results"])


def test_phases(command):
    result = command("bench", "copy", "--size", 50, "--phases", "--output", "cold.json")
    (row,) = json.loads(Path("cold.json").read_text())["results"]
    assert tuple(row["phases"]) == PHASES
    assert all(seconds > 0 for seconds in row["phases"].values())
    assert re.search("start-up +build +allocation +upload +run +download", result.stdout)


def test_plot_and_table_files(command):
    result = command(*SMALL, "--plot", "times.PNG", "--output", "times.txt")
    assert Path("times.PNG").read_bytes().startswith(b"\x89PNG")
    assert Path("times.txt").read_text(encoding="utf-8") == result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["squirt"], "'sqrt'"),
        (["--size", "lots"], "'--size': 'lots' is not a size"),
        (["--dtype", "int8"], "'float32'"),
        (["--repeat", "0"], "'--repeat'"),
        (["--format", "xml"], "'json'"),
        (["jacobi", "--size", "2"], "a side of 3 or more"),
        (["matmul", "--size", "1e6"], "4.0 TB"),
        (["--output", "missing/report.json"], "Cannot write missing"),
        (["--output", "."], "Cannot write"),
        (["--output", "old.json", "--plot", "missing/times.png"], "Cannot write missing"),
        (["--output", "new.json", "--plot", "times"], ".png"),
        (["--output", "times.png", "--plot", "./times.png"], "the same file"),
    ],
)
def test_a_bad_option_is_one_line_before_the_run(command, monkeypatch, arguments, message):
    monkeypatch.delattr(bench_module, "measure")
    Path("old.json").write_text("kept")
    result = command("bench", *arguments)
    assert result.exit_code == 2
    (line,) = result.stderr.splitlines()
    assert message in line
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"old.json": "kept"}


def test_an_unknown_device(command):
    result = command(*SMALL, "--device", "abacus")
    assert result.exit_code == 1
    assert ga.devices()[0].name in result.stderr


def test_a_missing_matplotlib_is_found_before_the_run(command, monkeypatch):
    monkeypatch.delattr(bench_module, "measure")
    monkeypatch.delitem(sys.modules, "gpuarr._cli.bench.plot", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    assert "pip install matplotlib" in command(*SMALL, "--plot", "times.png").stderr


def test_a_file_that_fails_late_loses_nothing(command, monkeypatch):
    def remove_the_folder(xp, source, target):
        if Path("folder").exists():
            Path("folder").rmdir()
        return (source,)

    Path("folder").mkdir()
    replace_run(monkeypatch, remove_the_folder)
    result = command(*SMALL, "--output", "folder/report.csv")
    assert result.exit_code == 1
    assert "format_version,device" in result.stdout


@pytest.mark.parametrize("error", [KeyboardInterrupt, ga.OutOfMemoryError])
def test_a_run_that_stops_early_reports_what_it_has(command, monkeypatch, error):
    def stop_at_the_second_size(xp, source, target):
        if len(source) > 10:
            raise error
        return (source,)

    replace_run(monkeypatch, stop_at_the_second_size)
    result = command(*SMALL, "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["complete"], len(report["results"])) == (1, False, 1)
