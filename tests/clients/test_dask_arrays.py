"""Dask's arrays over device chunks, in this process."""

import pickle
import tomllib
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import pytest
from checks import assert_same, available, resident
from client_checks import assert_close, no_downloads
from dask.base import tokenize
from dask.sizeof import sizeof
from processes import python_output

import gpuarr as ga
import gpuarr.dask
from gpuarr._interop.dask.keeper import _move_to_host

pytestmark = pytest.mark.slow

DATA = np.random.default_rng(0).random((40, 30), np.float32)
PROGRAMS = {
    "beside a plain array": lambda x, whole: (whole + x) + whole,
    "rechunk": lambda x, whole: x.rechunk((7, 30)).reshape(-1),
    "percentile": lambda x, whole: da.percentile(x[:, 0], [50]),
}


@pytest.fixture(autouse=True)
def _in_this_thread():
    with dask.config.set({"scheduler": "synchronous", "array.backend": "gpuarr"}):
        yield


@pytest.mark.parametrize("name", PROGRAMS)
def test_results_are_numpys_and_stay_on_the_device(name):
    def compute(whole):
        return PROGRAMS[name](da.from_array(whole, chunks=(20, 15)), whole).compute()

    x = resident(DATA)
    np.asarray(x)  # For the token.
    with no_downloads():
        result = compute(x)
    with dask.config.set({"array.backend": "numpy"}):
        assert_close(result, compute(DATA))


def test_the_backend_makes_device_chunks():
    assert_same(da.ones((4, 3), chunks=2).compute(), np.ones((4, 3)))
    assert_same(da.zeros(5, dtype=np.float32, chunks=2).compute(), np.zeros(5, np.float32))
    assert_same(da.full(5, np.float32(7), chunks=2).compute(), np.full(5, 7, np.float32))
    assert_same(da.arange(2, 9, chunks=3, dtype="f4").compute(), np.arange(2, 9, dtype="f4"))
    empty = da.empty(5, chunks=2).compute()
    assert (type(empty), empty.shape, empty.dtype) == (ga.Array, (5,), available(float))


@pytest.mark.parametrize(
    "create",
    [lambda: da.ones(4), lambda: da.random.default_rng(0).random(4, dtype=np.float32)],
)
def test_the_two_backends_are_not_taken_for_each_other(create):
    with dask.config.set({"array.backend": "numpy"}):
        on_host = create()
    assert list(map(type, dask.compute(on_host, create()))) == [np.ndarray, ga.Array]


def test_moving_between_backends():
    on_device = da.from_array(DATA, chunks=20).to_backend("gpuarr")
    assert on_device.to_backend("gpuarr") is on_device
    assert_same(on_device.compute(), DATA)
    back = on_device.to_backend("numpy").compute()
    assert type(back) is np.ndarray
    np.testing.assert_array_equal(back, DATA)


def test_each_random_chunk_has_a_stream_of_its_own():
    def draw(seed):
        return da.random.default_rng(seed).random(8, dtype=np.float32, chunks=4)

    seeds = np.random.SeedSequence(5).spawn(2)
    expected = ga.concatenate([ga.random.default_rng(each).random(4, np.float32) for each in seeds])
    assert_same(draw(5).compute(), expected)
    assert draw(5).name == draw(5).name != draw(6).name
    assert draw(None).name != draw(None).name


def test_the_plain_random_functions():
    uniform = da.random.random(8, chunks=4).compute()
    assert type(uniform) is ga.Array
    assert len({each for each in uniform.tolist() if 0 <= each < 1}) == 8
    assert_same(da.random.randint(3, 4, 8, chunks=4).compute(), np.full(8, 3))


def test_the_size_is_what_a_chunk_keeps_alive():
    x = resident(DATA)
    assert sizeof(x) == DATA.nbytes
    assert sizeof(ga.broadcast_to(x, (9, *x.shape))) == DATA.nbytes
    recipe = x + x
    assert sizeof(recipe) == 2 * DATA.nbytes
    ga.evaluate(recipe)
    assert sizeof(recipe) == DATA.nbytes


@pytest.mark.parametrize("side", [4, 200])
def test_a_token_follows_the_content(side, rng):
    data = rng.random((side, side), np.float32)
    x = resident(data)
    with ga.profile() as profile:
        token = tokenize(x, ensure_deterministic=True)
    assert profile.bytes_downloaded <= 64
    assert token == tokenize(pickle.loads(pickle.dumps(x)))
    changed = x.copy()
    changed[1, 1] = np.nextafter(data[1, 1], 2)
    others = [changed, x.T, x.reshape(-1), x.view(np.int32), x[:0], x[:, :0]]
    others.append(resident(np.roll(data, 2)))  # The same words in other places.
    bits = [0, 1 << 31, 0x7FC00000, 0x7FC00001]  # Both zeros, and two NaNs.
    others += [resident(np.full(data.shape, each, np.uint32).view(np.float32)) for each in bits]
    assert len({token, *map(tokenize, others)}) == 1 + len(others)
    x[...] = changed
    assert tokenize(x) == tokenize(changed)


def test_a_users_function_can_travel_and_has_a_token_of_its_own():
    function = ga.elementwise("a", "a * 8", returns=np.int32)
    loaded = pickle.loads(pickle.dumps(function))
    assert_same(loaded(resident(DATA)), (DATA * 8).astype(np.int32))
    others = ga.elementwise("a", "a * 8"), ga.elementwise("a", "a * 9", returns=np.int32)
    assert tokenize(function) == tokenize(loaded) not in map(tokenize, others)


def test_a_chunk_may_leave_for_the_host_just_after_its_upload(monkeypatch):
    """As when another thread of the worker is waiting for the lock, to make room."""
    x = ga.asarray(DATA)
    block = x._storage.block

    class SpillsOnRelease:
        def __enter__(self):
            patch.undo()

        def __exit__(self, *exception):
            _move_to_host(block)

    with monkeypatch.context() as patch:
        patch.setattr(block.context, "lock", SpillsOnRelease())
        buffer = block.argument()
    assert block.buffer is None
    found = np.empty_like(DATA)
    block.context.download(found, buffer)
    np.testing.assert_array_equal(found, DATA)


def test_gpuarr_alone_does_not_import_dask():
    code = "import sys, gpuarr; print({'dask', 'distributed'} & set(sys.modules))"
    assert python_output("-c", code) == "set()"


def test_the_entry_points_need_no_import(tmp_path):
    """The metadata is what an installation makes of pyproject.toml."""
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    folder = tmp_path / "gpuarr-0.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: gpuarr\nVersion: 0\n")
    groups = project["project"]["entry-points"].items()
    lines = (f"[{group}]\ngpuarr = {points['gpuarr']}\n" for group, points in groups)
    (folder / "entry_points.txt").write_text("".join(lines))
    code = (
        "import dask, dask.array as da, dask.sizeof, gpuarr as ga\n"
        "print(dask.sizeof.sizeof(ga.empty(1000, 'i1')))\n"
        "dask.config.set({'array.backend': 'gpuarr'})\n"
        "print(type(da.ones(3).compute()) is ga.Array)"
    )
    assert python_output("-c", code, cwd=tmp_path).split() == ["1000", "True"]
