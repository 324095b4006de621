"""DLPack, pickles and files."""

import copy
import pickle
import pickletools

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga

GRID = np.arange(24, dtype=np.int16).reshape(2, 3, 4)

# Every release must load this. Never regenerate it.
PICKLE_VERSION_1 = (
    b"\x80\x04\x95\x86\x00\x00\x00\x00\x00\x00\x00\x8c\x06gpuarr\x94\x8c\x05Array\x94\x93\x94)"
    b"\x81\x94}\x94(\x8c\x07version\x94K\x01\x8c\x05dtype\x94\x8c\x03<i2\x94\x8c\x05shape\x94K"
    b"\x04K\x03\x86\x94\x8c\naxis_order\x94K\x01K\x00\x86\x94\x8c\tis_scalar\x94\x89\x8c\x04data"
    b"\x94C\x18\x00\x00\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00\x07\x00\x08\x00\t\x00\n"
    b"\x00\x0b\x00\x94ub."
)


def test_dlpack_exports_a_host_copy():
    x = ga.array(GRID)
    for exported in (np.from_dlpack(x.T), np.from_dlpack(x.T, device="cpu", copy=True)):
        np.testing.assert_array_equal(exported, GRID.T, strict=True)
        assert not np.shares_memory(exported, np.asarray(x))
    assert x.__dlpack_device__() == (4, ga.devices().index(x.device))
    with pytest.raises(BufferError, match="only as a copy"):
        np.from_dlpack(x, copy=False)
    with pytest.raises(BufferError, match="only as a copy"):
        x.__dlpack__(dl_device=(2, 0))


def test_dlpack_imports():
    class Remote:
        """An array on some other accelerator, which exports to the host when asked."""

        def __dlpack_device__(self):
            return 2, 0

        def __dlpack__(self, *, dl_device, **options):
            assert dl_device == (1, 0)
            return GRID.__dlpack__(**options)

    assert_same(ga.from_dlpack(GRID[:, ::-1]), GRID[:, ::-1])
    assert_same(ga.from_dlpack(Remote()), GRID)
    x = ga.array(GRID)
    assert ga.shares_memory(ga.from_dlpack(x, copy=False), x)
    assert not ga.shares_memory(ga.from_dlpack(x, copy=True), x)
    with pytest.raises(ValueError, match="copy"):
        ga.from_dlpack(GRID, copy=False)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
@pytest.mark.parametrize(
    "view",
    [lambda x: x.transpose(1, 2, 0), lambda x: x[::-1, 1], lambda x: x[:0], lambda x: x[1, 1, 1]],
)
def test_a_pickle_keeps_the_values(protocol, view):
    assert_same(pickle.loads(pickle.dumps(view(ga.array(GRID)), protocol)), view(GRID))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_an_unpickler_written_in_python_as_that_of_joblib(protocol):
    assert_same(pickle._loads(pickle.dumps(ga.array(GRID), protocol)), GRID)


@pytest.mark.parametrize("length", [3, 1 << 20])
def test_a_buffer_beside_a_pickle_belongs_to_neither_array(length):
    data, buffers = np.arange(length, dtype=np.int32), []
    source = ga.array(data)
    pickled = pickle.dumps(source, 5, buffer_callback=buffers.append)
    loaded = pickle.loads(pickled, buffers=buffers)
    np.frombuffer(*buffers, np.uint8)[:] = 7
    assert_same(source, data)
    assert_same(loaded, data)


def test_a_pickle_of_version_1_loads():
    loaded = pickle.loads(PICKLE_VERSION_1)
    assert_same(loaded, GRID[0].T)
    assert loaded.flags.f_contiguous


def test_a_pickle_refers_only_to_the_public_class():
    operations = pickletools.genops(pickle.dumps(ga.array(GRID), 3))
    assert [name for code, name, _ in operations if code.name == "GLOBAL"] == ["gpuarr Array"]


def test_a_pickle_from_a_later_release_is_refused():
    later = PICKLE_VERSION_1.replace(b"version\x94K\x01", b"version\x94K\x63")
    with pytest.raises(ValueError, match=r"version 99.*Upgrade"):
        pickle.loads(later)


def test_a_pickle_loads_on_the_current_device(masked):
    pickled = pickle.dumps(ga.array(GRID))
    with masked(has_float64=False) as other:
        assert pickle.loads(pickled).device is other


def test_a_deep_copy_stays_on_the_device():
    x = ga.array(GRID)
    with ga.profile() as profile:
        first, second = copy.deepcopy([x, x])
    x[...] = 0
    assert first is second
    assert profile.downloads == 0
    assert_same(first, GRID)


def test_files_are_numpys(tmp_path):
    x = ga.array(GRID)
    ga.save(tmp_path / "ours", x.T)
    np.save(tmp_path / "theirs", x.T)
    for name in ("ours.npy", "theirs.npy"):
        np.testing.assert_array_equal(np.load(tmp_path / name), GRID.T, strict=True)
        assert_same(ga.load(tmp_path / name), GRID.T)
    ga.savez(tmp_path / "several", x, second=x[0])
    several = ga.load(tmp_path / "several.npz")
    assert_same(several["arr_0"], GRID)
    assert_same(several["second"], GRID[0])
    x.tofile(tmp_path / "raw")
    assert (tmp_path / "raw").read_bytes() == GRID.tobytes()


def test_an_archive_opens_as_numpys_does(tmp_path):
    when = np.datetime64("2020-01-02")
    ga.savez(tmp_path / "run", u=ga.array(GRID), name="run1", when=when, options={"steps": 3})
    with ga.load(tmp_path / "run.npz") as archive:
        assert archive.files == ["u", "name", "when", "options"]
        for u in (archive["u"], archive["u.npy"], archive.f.u):
            assert_same(u, GRID)
        np.testing.assert_array_equal(archive["name"], np.array("run1"), strict=True)
        assert archive["when"] == when
        with pytest.raises(ValueError, match="allow_pickle"):
            archive["options"]
        with pytest.raises(KeyError, match="v is not a file"):
            archive["v"]
    archive.close()
    assert isinstance(archive, dict)
    assert type(pickle.loads(pickle.dumps(archive))) is dict
    assert ga.load(tmp_path / "run.npz", allow_pickle=True)["options"].item() == {"steps": 3}


def test_a_file_that_no_device_can_hold_loads_as_numpys(tmp_path):
    ga.save(tmp_path / "names", ["a", "bc"])
    np.testing.assert_array_equal(ga.load(tmp_path / "names.npy"), ["a", "bc"], strict=True)
