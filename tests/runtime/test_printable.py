"""What gpuarr gives to print can be printed, whatever the encoding of standard output."""

import io
import sys

import pytest
from processes import python_output

import gpuarr as ga

FOREIGN = "é·温한"


@pytest.mark.parametrize("encoding", ["cp932", "cp437", "ascii", "utf-8"])
def test_profiles_and_reprs(monkeypatch, tmp_path, masked, encoding):
    x = ga.asarray([4, 9], "float32")
    with ga.profile() as counts:
        exec(compile("(ga.sqrt(x) * 2).tolist()", f"{FOREIGN * 40}.py", "exec"), {"ga": ga, "x": x})
    (path := tmp_path / f"{FOREIGN}.cl").write_text("__kernel void k() {}")
    program, function = ga.Program.from_file(path), ga.elementwise("x", f"x /* {FOREIGN} */")
    lengths = [len(line) for line in str(counts).splitlines()]

    monkeypatch.setattr(sys, "stdout", output := io.TextIOWrapper(io.BytesIO(), encoding))
    print(counts, program, program.k, function, masked(name=FOREIGN), flush=True)
    printed = output.buffer.getvalue().decode(encoding)
    assert ("sqrt*multiply" if encoding in ("cp932", "ascii") else "sqrt·multiply") in printed
    assert [len(line) for line in str(counts).splitlines()] == lengths


def test_the_command():
    code = (
        "import dataclasses, gpuarr as ga; from gpuarr._cli.main import main\n"
        "device = ga.device()\n"
        f"device._capabilities = dataclasses.replace(device._capabilities, name={FOREIGN!a})\n"
        "main(['devices'])"
    )
    assert "???" in python_output("-c", code, PYTHONIOENCODING="cp1251").replace("\ufffd", "")
