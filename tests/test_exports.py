"""The public modules get their names from the `exports.py` of each package."""

import collections
import importlib
from pathlib import Path

import pytest

import gpuarr as ga

ROOT = Path(ga.__file__).parent


def names_in(path):
    module = importlib.import_module(".".join(path.relative_to(ROOT.parent).with_suffix("").parts))
    return [name for name in vars(module) if not name.startswith("_")]


def test_each_name_comes_from_one_list_and_every_list_is_used():
    counts = collections.Counter(
        name for path in ROOT.rglob("exports.py") for name in names_in(path)
    )
    assert [name for name, count in counts.items() if count > 1] == []
    assert set(counts) <= set(ga.__all__)


def test_type_checkers_are_told_that_a_list_exports_what_it_imports():
    lists = list(ROOT.rglob("*exports.py"))
    assert lists
    assert [path for path in lists if "# mypy: implicit-reexport\n" not in path.read_text()] == []


@pytest.mark.parametrize("module", [ga, ga.fft, ga.linalg, ga.random, ga.lib])
def test_a_star_import_gives_the_public_names(module):
    namespace = {}
    exec(f"from {module.__name__} import *", namespace)
    assert set(namespace) - {"__builtins__"} == set(module.__all__)
    assert not {"annotations", "np", "typing", "TYPE_CHECKING"} & set(namespace)
