"""`explain`."""

import numpy as np
import pytest
from checks import assert_same, new_programs, resident

import gpuarr as ga
from gpuarr._runtime import context

VALUES = np.arange(100, dtype=np.float32)


def test_it_shows_steps_inputs_bytes_and_source_without_running(each_kernel_family):
    x = ga.asarray(VALUES)
    y = ga.cbrt(x[1:]) * x[:-1] + 2.5
    with ga.profile() as counts:
        text = ga.explain(y)
    assert counts.launches == counts.uploads == counts.downloads == new_programs(counts) == 0
    for part in ("= cbrt(v0)", "scalar 2.5", "400 bytes to upload", "move 796 bytes", "__kernel"):
        assert part in text
    assert "cbrt_f32(in->input0)" in text
    assert ga.explain(y) == text


@pytest.mark.usefixtures("compiled")
def test_the_full_source_is_what_gets_built(masked, monkeypatch):
    built = []
    build = context.build_kernel
    monkeypatch.setattr(context, "build_kernel", lambda *a: built.append(a[2]) or build(*a))
    y = ga.asarray(VALUES, device=masked(name="explained")) * 2
    text = ga.explain(y, full=True)
    assert_same(y, VALUES * 2)
    assert text.endswith(built[0])


def test_nothing_pending():
    assert "Nothing is pending. Its data is on the device." in ga.explain(resident(VALUES))
    assert "on the host" in ga.explain(ga.asarray(VALUES))
    assert "Nothing is pending" in ga.explain(ga.zeros(0) + 1)


def test_a_pending_write_to_a_part():
    x = ga.asarray(VALUES)
    x[1:] = x[:-1]
    assert "copy the other 4 bytes" in ga.explain(x)


def test_only_arrays():
    with pytest.raises(TypeError, match="not ndarray"):
        ga.explain(VALUES)


def test_a_lookup_in_a_table():
    picked = ga.asarray(VALUES)[np.array([3, 1])] * 2
    assert "= table buffer" in ga.explain(picked)
