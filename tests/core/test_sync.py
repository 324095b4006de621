"""What moves between host and device, and when."""

import threading

import numpy as np
import pytest
from checks import assert_same, resident

import gpuarr as ga
from gpuarr._core.access import block_of
from gpuarr._numpy.io import transfer

VALUES = np.arange(101, dtype=np.float32)
LARGE = np.arange(1 << 20, dtype=np.float32).reshape(1024, 1024)


def counts(profile):
    return profile.uploads, profile.launches, profile.downloads


def test_an_expression_is_one_upload_one_launch_and_one_download():
    with ga.profile() as recording:
        x = ga.asarray(VALUES)
        y = ga.sqrt(x) * x
    assert counts(recording) == (0, 0, 0)
    with ga.profile() as evaluating:
        ga.evaluate(y).wait()
    assert counts(evaluating) == (1, 1, 0)
    with ga.profile() as reading:
        first, second = np.asarray(y), np.asarray(y)
        y.to_numpy(), np.asarray(y[3:]), float(y[7]), repr(y)
    assert counts(reading) == (0, 0, 1)
    assert reading.bytes_downloaded == evaluating.bytes_uploaded == VALUES.nbytes
    np.testing.assert_allclose(first, np.sqrt(VALUES) * VALUES, rtol=4e-7)
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("data", [VALUES, LARGE], ids=["small", "large"])
def test_changing_the_source_does_not_change_the_array(data):
    source = data.copy()
    x = ga.asarray(source)
    source[...] = -1
    assert_same(x + 1, data + 1)


def test_a_snapshot_is_read_only_and_survives_a_write():
    x = resident(VALUES)
    before, owned = np.asarray(x), x.to_numpy()
    with pytest.raises(ValueError, match="read-only"):
        before[0] = 1
    owned[:] = 5
    np.array(x)[:] = 6
    x += 1
    assert_same(x, VALUES + 1)
    np.testing.assert_array_equal(before, VALUES)


@pytest.mark.parametrize("data", [VALUES, LARGE], ids=["small", "large"])
def test_host_edits_are_uploaded_once_at_the_next_use(data):
    x, expected = resident(data), data.copy()
    expected[0], expected[1] = -1, -2
    earlier = x + 1
    with ga.profile() as editing:
        with x.host() as h:
            h[0] = -1
        with x.host() as h:
            h[1] = -2
        assert_same(x, expected)
    assert counts(editing) == (0, 0, 1)
    with ga.profile() as using:
        assert_same(x + 1, expected + 1)
        assert_same(x + 2, expected + 2)
    assert using.uploads == 1
    assert_same(earlier, data + 1)


def test_a_host_edit_of_a_view_moves_only_the_view():
    x, expected = resident(LARGE), LARGE.copy()
    expected[5] = 0
    with ga.profile() as editing, x[5].host() as h:
        h[:] = 0
    assert editing.bytes_downloaded == editing.bytes_uploaded == LARGE[5].nbytes
    with ga.profile() as using:
        assert_same(x + 1, expected + 1)
    assert using.uploads == 0


def test_host_edits_of_rows_do_not_copy_the_other_rows():
    x, expected = resident(LARGE), LARGE.copy()
    expected[:20] = -1
    buffer = block_of(x).buffer
    with ga.profile() as p:
        for k in range(20):
            with x[k].host() as h:
                h[:] = -1
    assert counts(p) == (20, 20, 20)
    assert block_of(x).buffer is buffer
    assert_same(x, expected)


def test_an_edit_after_the_block_is_refused_or_has_no_effect():
    x = ga.asarray(VALUES)
    with x.host() as h:
        part = h[:5]
    with pytest.raises(ValueError, match="read-only"):
        h[0] = 9
    part[:] = 9
    assert_same(x, VALUES)


def test_a_write_that_the_end_of_a_host_edit_would_undo_is_refused():
    x = ga.zeros((2, 2), np.float32)
    with x[:, 0].host() as h:
        h[:] = 1
        x[:, 1] = 2
        with pytest.raises(RuntimeError, match="Write to `h`"):
            x += 10
    assert x.tolist() == [[1, 2], [1, 2]]


def test_reading_a_little_of_a_large_array_downloads_a_little():
    x = resident(LARGE)
    with ga.profile() as p:
        for _ in range(2):
            assert float(x[3, 4]) == LARGE[3, 4]
            assert_same(x[:, 2], LARGE[:, 2])
            assert str(x) == str(LARGE)
    assert p.downloads == 3
    assert p.bytes_downloaded < 2 * LARGE[:, 2].nbytes
    x[3] = 0
    assert float(x[3, 4]) == 0
    assert np.asarray(x[:, 2])[3] == 0


@pytest.mark.parametrize("index", [(5000,), (-1,), (3, -4), ((3, 4),), ((7,),), (np.int8(-2), 1)])
def test_item_downloads_one_element(index):
    x = resident(LARGE)
    with ga.profile() as p:
        assert x.T[::-1].item(*index) == LARGE.T[::-1].item(*index)
    assert p.bytes_downloaded == 4


@pytest.mark.parametrize(
    ("index", "error"),
    [((), ValueError), ((1 << 20,), IndexError), ((1, 2, 3), ValueError), ((0.5,), TypeError)],
)
def test_item_refuses_without_a_download(index, error):
    x = resident(LARGE)
    with ga.profile() as p, pytest.raises(error):
        x.item(*index)
    assert p.downloads == 0


def test_reading_many_elements_ends_in_one_download_of_all():
    x = resident(LARGE)
    with ga.profile() as p:
        assert [x.item(k) for k in range(2000)] == list(range(2000))
    assert p.downloads < 300
    assert p.bytes_downloaded < 1.01 * LARGE.nbytes


def test_a_copy_is_read_in_its_own_memory_order():
    assert np.asarray(ga.asarray(LARGE[:3, :4]).T.copy()).flags.c_contiguous


def test_copy_shares_bytes_and_copyto_moves_them():
    x, target = resident(VALUES), ga.empty_like(VALUES)
    with ga.profile() as sharing:
        ga.evaluate(x.copy()).wait()
    with ga.profile() as moving:
        ga.copyto(target, x)
    assert (sharing.launches, moving.launches) == (0, 1)
    assert_same(target, VALUES)


@pytest.mark.parametrize("order", "CF")
def test_copyto_through_pinned_memory(order):
    pinned = ga.pinned_empty(LARGE.shape, np.float32, order)
    pinned[...] = LARGE
    x = ga.empty_like(pinned)
    with ga.profile() as p:
        ga.copyto(x, pinned)
        ga.copyto(pinned, x + 1)
    assert counts(p) == (1, 1, 1)
    np.testing.assert_array_equal(pinned, LARGE + 1)


def test_copyto_a_numpy_array_of_another_layout_or_dtype():
    x = resident(LARGE)
    for out in (np.empty((1024, 2048), np.float32)[:, ::2], LARGE.T.copy("K"), LARGE.astype("d")):
        out[...] = 0
        ga.copyto(out, x)
        np.testing.assert_array_equal(out, LARGE)
    with pytest.raises(TypeError, match="Cannot cast"):
        ga.copyto(np.empty(LARGE.shape, int), x)


@pytest.mark.parametrize("make", [np.array, ga.array], ids=["to host", "to device"])
@pytest.mark.parametrize("where", [False, True, np.False_, 1, [1, 0, 2], [[True], [False]]])
def test_copyto_with_a_mask(make, where):
    source, expected = np.arange(1, 7, dtype=np.float32).reshape(1, 2, 3), np.zeros((2, 3), "f")
    target = make(expected)
    np.copyto(expected, source, where=where)
    ga.copyto(target, ga.asarray(source), where=where)
    assert target.tolist() == expected.tolist()


def test_a_write_during_a_masked_copyto_is_not_undone(monkeypatch):
    target, mask = resident(np.zeros(2, np.float32)), np.array([True, False])
    other = threading.Thread(target=target.__setitem__, args=(1, 2))
    assign = transfer.assign

    def assign_after_the_other_thread(*arguments, **options):
        other.start()
        other.join(0.5)  # It is held up by the lock.
        assign(*arguments, **options)

    target[1] = 0  # Builds the other thread's kernel.
    monkeypatch.setattr(transfer, "assign", assign_after_the_other_thread)
    ga.copyto(target, 1, where=mask)
    other.join()
    assert target.tolist() == [1, 2]


def test_evaluate_and_synchronize_run_pending_work():
    x = resident(VALUES)
    y, z = x + 1, x + 2
    x + 3  # Nobody keeps this one, so it never runs.
    with ga.profile() as p:
        handle = ga.evaluate(y)
        handle.wait()
        assert handle.done()
        assert p.launches == 1
        ga.synchronize()
        assert_same(z, VALUES + 2)
    assert p.launches == 2
    with pytest.raises(TypeError, match=r"evaluate\(\*arrays\)"):
        ga.evaluate([y, z])
