"""The parts of `gpuarr bench` that need no device."""

import driver_records as records
import numpy as np
import pytest

from gpuarr._cli.bench.sizes import parse_sizes
from gpuarr._diagnostics.bench.catalogue import WORKLOADS, Case
from gpuarr._diagnostics.bench.measure import difference
from gpuarr._diagnostics.bench.plan import plan
from gpuarr._diagnostics.errors import RequestError
from gpuarr._diagnostics.timing import timed
from gpuarr._runtime.capabilities import describe
from gpuarr._runtime.figures import duration

POCL, M1 = describe(records.POCL_3), describe(records.M1)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        *[(text, [1000]) for text in ("1000", " 1_000\r\n", "1,000", "1e3", "1E+3", "1k", "10^3")],
        *[(text, [2**20]) for text in ("2^20", "2**20", "2 ^ 20", "1_048_576", "1,048,576")],
        *[(text, [2_500_000]) for text in ("2.5e6", "2.5M", "2,500,000")],
        *[(text, [100, 500]) for text in ("100 500", "100, 500", "1e2,500")],
        ("10,50,100", [10, 50, 100]),
        ("1,000, 2,000", [1000, 2000]),
    ],
)
def test_sizes_as_people_type_them(text, sizes):
    assert parse_sizes(text) == sizes


@pytest.mark.parametrize(
    "text", ["", "0", "-5", "1.5", "1.000", "1 000", "10,1,000", "1.25e1", "1e99", "inf", "big"]
)
def test_what_is_no_size(text):
    with pytest.raises(ValueError, match="such as 1000"):
        parse_sizes(text)


def test_ambiguous_commas_are_refused():
    with pytest.raises(ValueError, match='Write 100_500 for one, or "100 500" for several'):
        parse_sizes("100,500")


def test_named_workloads_run_at_full_size():
    cases, notes = plan(POCL, ["jacobi", "copy", "sqrt"], [], [], None)
    assert (cases[2].shape, cases[2].dtype, cases[2].steps) == ((5000, 5120), "float64", 100)
    assert [case.size for case in cases[3:9]] == [10, 50, 100, 500, 1000, 5000]
    assert {case.workload.name for case in cases[9:]} == {"sqrt", "sqrt-in-place"}
    assert notes == []


def test_a_run_of_everything_shortens_the_large_stencils():
    cases, _ = plan(POCL, [], [], [], None)
    assert list(dict.fromkeys(case.workload.name for case in cases)) == list(WORKLOADS)
    assert [case.steps for case in cases if case.workload.name == "smooth"] == [100, 100, 3]


def test_a_device_without_float64():
    assert {case.dtype for case in plan(M1, [], [], [], None)[0]} == {"float32"}
    with pytest.raises(RequestError, match="Apple M1 has no float64"):
        plan(M1, [], ["float64"], [], None)


def test_what_cannot_run_is_a_note_unless_it_was_named():
    cases, notes = plan(POCL, [], ["float16"], [10**6], None)
    assert [case.workload.name for case in cases] == ["sqrt", "sqrt-in-place", "trig"]
    assert "Left out sum float16: its sum would overflow." in notes
    with pytest.raises(RequestError, match=r"matrix's side\): an array takes 4\.0 TB"):
        plan(POCL, ["matmul"], [], [10**6], None)


def test_a_root_must_be_exact_where_the_device_offers_it():
    case = Case(WORKLOADS["sqrt"], "float32", 1)
    assert case.tolerance(M1) == (0, "ULP")
    assert case.tolerance(describe(records.XE_RUSTICL)) == (3.5, "ULP")


def test_differences():
    exact = np.float32([7, 100])
    assert difference([np.float32([7.0000005, 100])], [exact], "ULP") == 1
    assert difference([exact, np.float32([8, 100])], [exact] * 2, "relative") == pytest.approx(0.01)
    for wrong in (np.float32([7, np.nan]), exact[:1], exact.astype(np.float64)):
        assert difference([exact, wrong], [exact] * 2, "relative") == np.inf


def test_repeat_counts_the_runs_after_the_warm_up():
    numbers = iter(range(100))
    assert timed(lambda number: number, lambda: next(numbers), repeat=5).result == 5


def test_durations():
    shown = [duration(each) for each in (1.234e-6, 0.0009996, 0.04567, 0.9999, 125)]
    assert shown == ["1.23 us", "1.00 ms", "45.7 ms", "1.00 s", "125 s"]
