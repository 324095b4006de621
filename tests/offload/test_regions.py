"""Data regions: what moves, when, and which device view a host view finds."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from checks import assert_same
from numpy.lib.stride_tricks import as_strided, sliding_window_view

import gpuarr as ga
from gpuarr._core import dtypes
from gpuarr._diagnostics.bench.workloads import jacobi_step, smooth_step
from gpuarr._offload import regions
from gpuarr._runtime.programs import Kernel


@pytest.fixture(autouse=True)
def _the_table_ends_empty():
    yield
    assert (regions._mirrors, regions._entries) == ([], {})


@pytest.fixture
def u(rng):
    return rng.random((12, 10), np.float32)


def moved(profile):
    return profile.uploads, profile.bytes_uploaded, profile.downloads, profile.bytes_downloaded


def add_one(array):
    ga.present(array)[...] += 1


@pytest.mark.parametrize(
    ("clauses", "uploads", "downloads"),
    [
        (["copy"], 1, 1),
        (["copyin"], 1, 0),
        (["copyout"], 0, 1),
        (["create"], 0, 0),
        (["copyin", "copyout"], 1, 1),
        (["copy", "copyin", "copyout", "create"], 1, 1),
    ],
)
def test_each_clause_moves_what_openacc_moves(u, clauses, uploads, downloads):
    before = u.copy()
    with ga.profile() as p, ga.data(**{clause: [u, u.T] for clause in clauses}):
        if not uploads:
            ga.present(u)[...] = 0
        add_one(u)
        assert np.array_equal(u, before)
    assert moved(p) == (uploads, uploads * u.nbytes, downloads, downloads * u.nbytes)
    assert np.array_equal(u, before * uploads + 1 if downloads else before)


def test_the_reference_loops_move_each_array_once(rng):
    u, f, a, b = rng.random((4, 40, 48), np.float32)
    expected = [each.copy() for each in (u, f, a, b)]
    with ga.profile() as p, ga.data(copy=[u, b], copyin=[f], create=[a]):
        for _ in range(3):
            jacobi_step(ga.present(u), ga.present(f), 1.0, 1.25, -4.0, 0.75)
            smooth_step(ga.present(a), ga.present(b))
    for _ in range(3):
        jacobi_step(*expected[:2], 1.0, 1.25, -4.0, 0.75)
        smooth_step(*expected[2:])
    assert moved(p) == (3, 3 * u.nbytes, 2 + 3, 2 * u.nbytes + 3 * 4)
    assert np.array_equal(u, expected[0])
    assert np.array_equal(b, expected[3])


def test_only_the_outermost_region_moves_anything(u):
    before = u.copy()
    with ga.profile() as p, ga.data(copy=[u]):
        for part in (u, u[2:5], u):
            with ga.data(copy=[part]):
                add_one(part)
            assert np.array_equal(u, before)
    before += 1
    before[2:5] += 1
    assert np.array_equal(u, before + 1)
    assert moved(p) == (1, u.nbytes, 1, u.nbytes)


def test_an_inner_copyout_does_not_change_an_outer_copyin(u):
    with ga.profile() as p, ga.data(copyin=[u]), ga.data(copyout=[u]):
        add_one(u)
    assert p.downloads == 0


VIEWS = {
    "rows": lambda x: x[2:5],
    "block": lambda x: x[1:-1, 1:-1],
    "backwards": lambda x: x[::-2, 3:0:-1],
    "column": lambda x: x[:, 2],
    "transposed": lambda x: x.T,
    "reshaped": lambda x: x.reshape(2, -1, x.shape[1])[1, :, None],
    "element": lambda x: x[3, 2, ...],
}
ARRAYS = {
    "C order": lambda base: base,
    "Fortran order": lambda base: base.T,
    "with gaps": lambda base: base[1:-1, ::2],
    "reversed with gaps": lambda base: base[::-1, -2:0:-1],
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("named", ARRAYS.values(), ids=ARRAYS)
def test_a_host_view_gives_the_device_view_that_aliases_it(u, named, view):
    expected, array = u.copy(), named(u)
    with ga.profile() as p, ga.data(copy=[array]):
        add_one(view(array))
    view(named(expected))[...] += 1
    assert np.array_equal(u, expected)
    assert moved(p) == (1, array.nbytes, 1, array.nbytes)


def test_fortran_order_is_kept_without_a_kernel(u):
    array = np.asfortranarray(u)
    with ga.profile() as p, ga.data(copy=[array]):
        assert ga.present(array).strides == array.strides
    assert p.launches == 0


def test_copying_back_leaves_the_gaps_alone(u):
    expected = u.copy()
    with ga.data(copy=[u[:, ::2]]):
        add_one(u[:, ::2])
        u[:, 1::2] = expected[:, 1::2] = -1
    expected[:, ::2] += 1
    assert np.array_equal(u, expected)


def test_interleaved_arrays_are_apart():
    records = np.zeros(6, [("flag", "u1"), ("x", "f4"), ("y", "f4")])
    records["x"], records["flag"] = range(6), 7
    with ga.data(copyin=[records["x"]], copyout=[records["y"]]):
        ga.present(records["y"])[...] = ga.present(records["x"]) + 1
        with pytest.raises(ValueError, match="not present"):
            ga.present(records["flag"])
    assert records.tolist() == [(7, x, x + 1) for x in range(6)]


@pytest.mark.parametrize("dtype", ["<c8", ">c8"])
def test_parts_of_complex_numbers_in_either_byte_order(u, dtype):
    z = (u + 2j * u).astype(dtype)
    with ga.data(copy=[z]):
        assert_same(ga.present(z), z.astype(np.complex64))
        add_one(z.imag)
        assert_same(ga.present(z.real), u)
    assert np.array_equal(z, u + 1j * (2 * u + 1))


def test_a_view_as_another_dtype(u):
    with ga.data(copyin=[u]):
        assert_same(ga.present(u.view(np.int32)), u.view(np.int32))
        with pytest.raises(ValueError, match="not aligned"):
            ga.present(u.ravel()[1:3].view(np.int64))
        with pytest.raises(TypeError, match="cannot view that as >f4"):
            ga.present(u.view(">f4"))


def test_a_device_without_float64_narrows_and_widens_again(masked, u):
    wide = u.astype(np.float64)
    dtypes._warn_of_narrowing.cache_clear()
    narrowing = pytest.warns(UserWarning, match="narrowed")
    with masked(has_float64=False), narrowing, ga.profile() as p, ga.data(copy=[wide]):
        add_one(wide[2:5])
        with pytest.raises(TypeError, match="cannot view that as int64"):
            ga.present(wide.view(np.int64))
    dtypes._warn_of_narrowing.cache_clear()
    u[2:5] += 1
    assert np.array_equal(wide, u)
    assert moved(p) == (1, u.nbytes, 1, u.nbytes)


@pytest.mark.parametrize(
    "repeat", [lambda x: np.broadcast_to(x, (3, 10)), lambda x: sliding_window_view(x, 3)]
)
def test_repeated_elements_move_once_and_are_read_only(u, repeat):
    array = repeat(u[0])
    with ga.profile() as p, ga.data(copyin=[array]):
        assert p.bytes_uploaded == u[0].nbytes
        assert_same(ga.present(array), array)
        with pytest.raises(ValueError, match="read-only"):
            add_one(array)


def test_a_part_in_another_clause_moves_by_itself(u):
    expected = u.copy()
    with ga.profile() as p, ga.data(copyout=[u[2:5]], copyin=[u]):
        add_one(u)
    expected[2:5] += 1
    assert np.array_equal(u, expected)
    assert moved(p) == (1, u.nbytes, 1, u[2:5].nbytes)


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_updates_move_just_their_part(u, view):
    before, part = u.copy(), view(u)
    with ga.data(copyin=[u]):
        add_one(u)
        with ga.profile() as p:
            ga.update_host(part)
        assert moved(p) == (0, 0, 1, part.nbytes)
        expected = before.copy()
        view(expected)[...] += 1
        assert np.array_equal(u, expected)

        earlier = ga.present(u) + 1
        u[...] = -before
        with ga.profile() as p:
            ga.update_device(part)
        assert moved(p) == (1, part.nbytes, 0, 0)
        expected = before + 1
        view(expected)[...] = part
        assert_same(ga.present(u), expected)
        assert_same(earlier, before + 1 + 1)


def test_an_update_leaves_a_copy_of_the_device_array_alone(u):
    before = u.copy()
    with ga.data(copyin=[u]):
        copy = ga.present(u).copy()
        u[0] = 0
        ga.update_device(u[0])
        assert_same(ga.present(u), u)
    assert_same(copy, before)


def test_an_exception_overwrites_nothing(u):
    before = u.copy()

    def fail():
        with ga.data(copy=[u]):
            add_one(u)
            raise KeyError

    with pytest.raises(KeyError):
        fail()
    assert np.array_equal(u, before)


def test_a_failure_of_pending_work_overwrites_nothing(u, monkeypatch):
    before = u.copy()

    def refuse(*arguments):
        raise ga.OutOfMemoryError

    def run():
        with ga.data(copy=[u[:8], u[8:]]):
            add_one(u[:8])
            ga.present(u[8:])[...] = ga.present(u[8:]).copy() + 1
            monkeypatch.setattr(Kernel, "launch", refuse)

    with pytest.raises(ga.OutOfMemoryError):
        run()
    assert np.array_equal(u, before)


@pytest.mark.parametrize("use", [ga.present, ga.update_host, ga.update_device])
def test_absent_and_partly_present_arrays(u, use):
    with ga.data(copyin=[u[:6, :8]]):
        use(u[:6, :8])
        for absent in (u[6:], u[:6, 8:], u[:6, :8].copy()):
            with pytest.raises(ValueError, match="not present"):
                use(absent)
        for partly in (u, u[:6], u[4:7, :8], u.ravel()[6:12]):
            with pytest.raises(ValueError, match="only partly present"):
                use(partly)
    with pytest.raises(ValueError, match="not present"):
        use(u[:6, :8])


def test_a_read_only_array_is_refused_where_it_would_be_written(u):
    u.flags.writeable = False
    for clause in ("copy", "copyout"):
        with pytest.raises(ValueError, match=rf"{clause} writes .* read-only"):
            ga.data(**{clause: [u]}).__enter__()
    with ga.data(copyin=[u]):
        ga.update_device(u)
        with pytest.raises(ValueError, match="read-only"):
            ga.update_host(u)


@pytest.mark.parametrize(
    ("arrays", "error", "message"),
    [
        (lambda u: [u[:8], u[4:]], ValueError, "partly present"),
        (lambda u: [as_strided(u, (3, 3), (8, 12))], ValueError, "interleave"),
        (lambda u: [u.tolist()], TypeError, "not list"),
        (lambda u: [1.0, 2.0], TypeError, "not float"),
        (lambda u: [u[0, 0]], TypeError, "not float32"),
        (lambda u: None, TypeError, "not NoneType"),
        (lambda u: ga.asarray(u), TypeError, "already a device array"),
        (lambda u: [np.ma.array(u)], TypeError, "masked"),
        (lambda u: [u.astype(object)], TypeError, "no dtype object"),
    ],
)
def test_bad_clauses_are_refused_before_anything_moves(u, arrays, error, message):
    with ga.profile() as p, pytest.raises(error, match=message):
        ga.data(copy=[u.copy()], copyin=arrays(u)).__enter__()
    assert p.uploads == 0


def test_one_array_needs_no_list_and_an_empty_one_is_always_present(u):
    with ga.profile() as p, ga.data(copy=u, copyin=(each for each in [u[:0]])):
        assert ga.present(u).shape == u.shape
        assert ga.present(u[:0]).shape == (0, 10)
        ga.update_host(u[:0])
    assert moved(p) == (1, u.nbytes, 1, u.nbytes)


def test_reshaping_in_place_is_noticed(u):
    with ga.data(copyin=[u]):
        assert ga.present(u[1:]) is ga.present(u[1:])
        u.resize((10, 12), refcheck=False)
        assert_same(ga.present(u), u)


def test_an_array_is_present_on_one_device(masked, u):
    other = masked(name="another")
    with ga.data(copyin=[u]), other, pytest.raises(ValueError, match="already present on"):
        ga.data(copyin=[u]).__enter__()


def test_the_host_array_lives_as_long_as_the_region():
    array = np.ones(5, np.float32)
    alive = weakref.ref(array)
    with ga.data(copy=[array]):
        kept = ga.present(array)
        del array
        gc.collect()
        assert alive() is not None
    assert alive() is None
    assert_same(kept, np.ones(5, np.float32))


def test_threads_nest_in_a_region_and_follow_its_device(masked, u):
    expected = u + 1

    def work(row):
        scratch = np.empty_like(row)
        with ga.data(copy=[row], create=[scratch]):
            add_one(row)
            return ga.present(scratch).device

    other = masked(name="another")
    with other, ga.profile() as p, ga.data(copy=[u]), ThreadPoolExecutor(4) as threads:
        assert set(threads.map(work, u)) == {other}
    assert np.array_equal(u, expected)
    assert moved(p) == (1, u.nbytes, 1, u.nbytes)


def test_regions_of_two_threads_that_do_not_nest_lose_nothing(u):
    before = u.copy()
    entered, first_has_left = threading.Event(), threading.Event()

    def second():
        with ga.data(copy=[u]):
            entered.set()
            assert first_has_left.wait(60)
            add_one(u)

    with ThreadPoolExecutor(1) as threads:
        with ga.data(copy=[u]):
            finished = threads.submit(second)
            assert entered.wait(60)
            add_one(u)
        after_first = u.copy()
        first_has_left.set()
        finished.result()
    assert np.array_equal(after_first, before + 1)
    assert np.array_equal(u, before + 1 + 1)


@pytest.mark.parametrize(("named", "viewed"), [(np.uint8, bool), (bool, np.uint8)])
def test_bools_are_not_viewed_as_bytes(named, viewed):
    flags = np.array([0, 2, 255], named)
    with ga.data(copyin=[flags]), pytest.raises(TypeError, match="cannot view that as"):
        ga.present(flags.view(viewed))
