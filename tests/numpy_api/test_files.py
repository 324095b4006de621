"""Files, text and moving arrays between libraries."""

import gzip
import io
import sys
import types

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga

TABLE = np.arange(6, dtype=np.float32).reshape(2, 3)


def test_text_goes_out_and_comes_back(tmp_path):
    path = tmp_path / "table.csv.gz"
    ga.savetxt(path, (ga.asarray(TABLE[0]), ga.asarray(TABLE[1])), "%g", ",", header="a,b,c")
    assert gzip.decompress(path.read_bytes()).split() == [b"#", b"a,b,c", b"0,1,2", b"3,4,5"]
    assert_same(ga.loadtxt(path, np.float32, delimiter=","), TABLE)


def test_missing_values():
    table = ga.genfromtxt(["1,,3", "4,5,"], np.float32, delimiter=",")
    assert_same(table, np.array([[1, np.nan, 3], [4, 5, np.nan]], np.float32))


def test_what_no_device_holds_stays_on_the_host():
    lines, fields = ["ann 1.5", "bob 2.5"], [("name", "U3"), ("size", "f4")]
    names, sizes = ga.loadtxt(lines, fields, unpack=True)
    assert names.tolist() == ["ann", "bob"]
    assert_same(sizes, np.array([1.5, 2.5], np.float32))
    assert ga.fromregex(io.StringIO("a1 b2"), r"(\w)(\d)", fields)["size"].tolist() == [1, 2]
    assert ga.genfromtxt(["1,,3"], delimiter=",", usemask=True).mask.tolist() == [0, 1, 0]


def test_a_bad_line_is_numpys_error():
    with pytest.raises(ValueError, match="'x' to float64 at row 1, column 2"):
        ga.loadtxt(["1 2", "3 x"])


def test_raw_files_in_either_byte_order(tmp_path):
    TABLE.astype(">f4").tofile(tmp_path / "raw")
    assert_same(ga.fromfile(tmp_path / "raw", ">f4", 4, offset=4), TABLE.ravel()[1:5])


def test_a_mapped_file_is_read_but_not_written(tmp_path):
    ga.save(path := tmp_path / "table.npy", TABLE)
    assert_same(ga.load(path, mmap_mode="r"), TABLE)
    with pytest.raises(ValueError, match="is a copy"):
        ga.load(path, mmap_mode="r+")


def test_asnumpy():
    x = ga.asarray(TABLE).T
    result = ga.asnumpy(x)
    assert (type(result), result.flags.c_contiguous) == (np.ndarray, True)
    result[0] = -1
    assert_same(x, TABLE.T)
    assert x.get(order="A").flags.f_contiguous
    assert type(ga.asnumpy(x.sum())) is np.ndarray
    assert ga.asnumpy(TABLE) is TABLE
    assert ga.asnumpy([x[0], x[1]]).tolist() == TABLE.T[:2].tolist()
    assert ga.asnumpy(x, out=result) is result
    np.testing.assert_array_equal(result, TABLE.T)
    with pytest.raises(ValueError, match="shape"):
        ga.asnumpy(x[0], out=result)


def test_get_array_module(monkeypatch):
    assert ga.get_array_module(1.0, TABLE, ga.ones(2)) is ga
    assert ga.get_array_module(TABLE) is ga.get_array_module() is np
    cupy = types.SimpleNamespace(ndarray=type("ndarray", (), {"get": lambda self, **_: TABLE}))
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    assert ga.get_array_module(TABLE, cupy.ndarray()) is cupy
    assert ga.asnumpy(cupy.ndarray()) is TABLE
