"""The API reference is what its script makes of today's package."""

import runpy
from pathlib import Path

from processes import run_python

import gpuarr as ga

SCRIPT = runpy.run_path(str(Path(__file__).parent.parent / "docs" / "make_api.py"))


def test_the_page_is_current():
    on_disk = SCRIPT["PAGE"].read_text(encoding="utf-8")
    assert on_disk == SCRIPT["page"](), "Run `python docs/make_api.py`."


def test_the_page_has_every_public_name():
    page = SCRIPT["page"]()
    assert [
        name for name in ga.__all__ if f"`{name}`" not in page and f"`{name}." not in page
    ] == []


def test_the_dask_module_says_what_to_install():
    child = run_python("-c", "import sys; sys.modules['dask'] = None; import gpuarr.dask")
    assert 'pip install "dask[array,distributed]"' in child.stderr.splitlines()[-1]
