"""Seeded random programs against NumPy: values, dtypes, shapes, memory order, aliasing and errors.

GPUARR_TEST_PROGRAMS=10000 runs that many in the usual tier, and 200:250 runs those seeds. A failure
prints its program; the package `random_programs` says how to shrink it. The seed picks the tier,
unless `--build` does, and the kernel family.
"""

import os

import pytest
from random_programs.comparison import differences, listing
from random_programs.families import FAMILIES
from random_programs.hazards import HAZARDS
from random_programs.modes import SWITCH, differences_in
from random_programs.programs import program_of, special_steps
from random_programs.themes import PROGRAMS_PER_THEME

import gpuarr as ga
from gpuarr._core import evaluation
from gpuarr._kernels.tiers import AUTO, NEVER, NOW

IN_BOTH_TIERS = 200
USUAL = (0, 7, 10, 21, 26)
MODES = (AUTO, NEVER, AUTO, NOW, AUTO, NEVER, SWITCH, AUTO, AUTO, NEVER)
"""By a seed's place in its theme. Compiling is what takes the time."""

if wanted := os.environ.get("GPUARR_TEST_PROGRAMS"):
    SEEDS = range(*map(int, wanted.split(":")))
else:
    SEEDS = [
        pytest.param(seed, marks=() if seed in USUAL else pytest.mark.slow)
        for seed in range(IN_BOTH_TIERS + len(USUAL))
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(seed, masked, monkeypatch, pytestconfig):
    is_eager, (theme, place) = seed % 8 == 7, divmod(seed, PROGRAMS_PER_THEME)
    mode = pytestconfig.getoption("build") or MODES[place]
    monkeypatch.setattr(evaluation, "is_eager", is_eager)
    with masked(cpu_kernels=False) if theme % 3 == 1 else ga.current_device() as device:
        program = program_of(seed)
        found = differences_in(mode, program)
    if found:
        family = "CPU" if device._capabilities.cpu_kernels else "GPU"
        title = f"Seed {seed}, --build {mode}, {family} kernels{', eager' * is_eager}"
        pytest.fail(f"{title}: {found[0].message}\n\n{listing(program, found)}", pytrace=False)


def test_the_programs_have_every_step():
    themes = range(IN_BOTH_TIERS // PROGRAMS_PER_THEME)
    assert {step for theme in themes for step in special_steps(theme)} == {*FAMILIES, *HAZARDS}


@pytest.mark.parametrize(
    ("kind", "ours", "numpys"),
    [
        ("values", "x.copy()", "x + 1"),
        ("dtype", "x.view('u4')", "x"),
        ("shape", "x[1:]", "x"),
        ("order", "x.T", "x"),
        ("aliasing", "x.copy()", "x"),
        ("error", "x", "x[3]"),
    ],
)
def test_each_kind_of_difference_is_found(kind, ours, numpys):
    program = ["x = data(0, 'int32', (3, 3))", f"y = {numpys} if xp is np else {ours}"]
    assert kind in {each.kind for each in differences(program)}


def test_the_hook_runs_between_steps():
    lines = []
    program = ["x = data(0, 'int32', (3,))", "y = x[1:]", "read(y)"]
    assert not differences(program, lambda line: (lines.append(line), ga.synchronize()))
    assert lines == [1, 2]
