"""Sharing memory and queues with pyopencl."""

import gc

import numpy as np
import pyopencl as cl
import pyopencl.array
import pytest
from checks import assert_same, resident

import gpuarr as ga

VALUES = np.arange(12, dtype=np.float32)


@pytest.fixture(scope="module")
def queue():
    """The user's own, in a context of their own."""
    context = cl.Context([ga.current_device().queue.device])
    yield cl.CommandQueue(context)
    del context  # Intel's CPU driver forgets a context that only a queue holds.


@pytest.fixture(params=["exported", "imported"])
def pair(request):
    """Our array and pyopencl's, with one buffer."""
    if request.param == "exported":
        ours = ga.asarray(VALUES / 2) * 2
        return ours, ga.to_pyopencl(ours)
    theirs = cl.array.to_device(ga.current_device().queue, VALUES)
    return ga.from_pyopencl(theirs), theirs


def test_neither_direction_copies():
    x = resident(VALUES)
    with ga.profile() as counts:
        back = ga.from_pyopencl(ga.to_pyopencl(x))
    assert counts.launches == counts.uploads == counts.downloads == 0
    assert back._storage is x._storage


def test_outside_writes_are_seen_but_not_by_earlier_results(pair):
    ours, theirs = pair
    assigned, written, part = ga.empty_like(ours), ga.zeros_like(ours), ga.asarray(VALUES)
    assigned[...] = ours
    ga.multiply(ours, 2, out=written)
    shares_part = part.copy()
    part[1:] = ours[1:]
    same = [np.asarray(ours), ours.copy(), ga.array(ours), assigned, part, shares_part]
    doubled, element, tail = ours * 2, ours[3], np.asarray(ours[8:])

    theirs.set(-VALUES)
    assert_same(ours, -VALUES)
    assert_same(ours[8:], -tail)
    for each in same:
        np.testing.assert_array_equal(each, VALUES)
    assert_same(doubled, VALUES * 2)
    assert_same(written, VALUES * 2)
    assert element.item() == 3


def edit_on_host(x):
    with x.host() as h:
        h *= 2


def assign(x, key, value):
    x[key] = value


WRITES = {
    "in place": (lambda x: x.__imul__(2), VALUES * 2),
    "from the host": (lambda x: assign(x, ..., VALUES * 2), VALUES * 2),
    "from an array": (lambda x: assign(x, ..., ga.asarray(VALUES * 2)), VALUES * 2),
    "from a recipe": (lambda x: assign(x, ..., ga.asarray(VALUES) * 2), VALUES * 2),
    "from itself": (lambda x: assign(x, ..., x[::-1]), VALUES[::-1]),
    "a part": (lambda x: assign(x, slice(1, None), x[:-1]), np.maximum(VALUES - 1, 0)),
    "copyto": (lambda x: ga.copyto(x, VALUES * 2), VALUES * 2),
    "host edit": (edit_on_host, VALUES * 2),
}


@pytest.mark.parametrize(("change", "expected"), WRITES.values(), ids=WRITES)
def test_our_writes_go_in_place_at_once(pair, change, expected):
    ours, theirs = pair
    change(ours)
    np.testing.assert_array_equal(theirs.get(), expected)


def test_exporting_leaves_earlier_copies_and_readers_alone():
    x = ga.asarray(VALUES)
    copy, reader = x.copy(), x * 2
    ga.to_pyopencl(x[:2])
    ga.to_pyopencl(x).set(-VALUES)
    assert_same(copy, VALUES)
    assert_same(reader, VALUES * 2)


def test_views_keep_their_offset_and_strides():
    x = ga.asarray(VALUES).reshape(3, 4)
    np.testing.assert_array_equal(ga.to_pyopencl(x[1:2]).get(), VALUES.reshape(3, 4)[1:2])
    np.testing.assert_array_equal(ga.to_pyopencl(x.T).get(), VALUES.reshape(3, 4).T)
    assert_same(ga.from_pyopencl(ga.to_pyopencl(x)[1:, ::-2]), VALUES.reshape(3, 4)[1:, ::-2])
    assert ga.from_pyopencl(ga.to_pyopencl(x[:0])).shape == (0, 4)
    assert ga.from_pyopencl(ga.to_pyopencl(x[1, 1])).item() == 5


def test_memory_lives_as_long_as_either_side(queue):
    theirs = ga.to_pyopencl(ga.asarray(VALUES))
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    ours = ga.from_pyopencl(cl.array.to_device(queue, VALUES, allocator=pool))
    gc.collect()
    others = resident(-VALUES), cl.array.to_device(queue, -VALUES, allocator=pool)
    np.testing.assert_array_equal(theirs.get(), VALUES)
    assert_same(ours, VALUES)
    del ours, others
    assert pool.active_blocks == 0
    assert not ga.device(queue)._context.exposed


def test_a_sub_buffer_is_known_as_an_alias(queue):
    start = queue.device.mem_base_addr_align // 32
    data = np.arange(2 * start, dtype=np.float32)
    whole = cl.array.to_device(queue, data)
    half = cl.array.Array(queue, start, np.float32, data=whole.data[4 * start :])
    assert ga.from_pyopencl(half)._storage.block.buffer == whole.data
    assert_same(ga.from_pyopencl(half), data[start:])


def test_a_device_adopts_a_queue(queue):
    with ga.device(queue) as device:
        x = ga.asarray(VALUES) * 2
    assert ga.device(queue) is device is x.device
    assert ga.to_pyopencl(x).queue == device.queue == queue
    assert_same(ga.from_pyopencl(cl.array.to_device(queue, VALUES)) * 2, np.asarray(x))
    assert ga.device(ga.current_device().queue) is ga.current_device()
    with pytest.raises(ValueError, match=r"two devices.*pyopencl queue"):
        x + ga.asarray(VALUES)


def test_importing_waits_for_the_arrays_work_on_another_queue(queue):
    other = cl.CommandQueue(queue.context)
    data = np.arange(1 << 20, dtype=np.float32)
    theirs = cl.array.to_device(other, data, async_=True)
    (event,) = theirs.events
    ours = ga.from_pyopencl(theirs.with_queue(queue))
    assert event.command_execution_status == cl.command_execution_status.COMPLETE
    assert_same(ours, data)


def test_synchronize_waits_for_outside_work_on_the_queue(queue):
    with ga.device(queue):
        ga.synchronize()
        theirs = cl.array.to_device(queue, np.ones(1 << 22, np.float32), async_=True)
        ga.synchronize()
    (event,) = theirs.events
    assert event.command_execution_status == cl.command_execution_status.COMPLETE


def test_an_out_of_order_queue_is_refused(queue):
    mode = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    if not queue.device.queue_properties & mode:
        pytest.skip("this device has no out-of-order queues")
    with pytest.raises(ValueError, match="in order"):
        ga.device(cl.CommandQueue(queue.context, properties=mode))


def test_what_cannot_be_shared(queue):
    theirs = cl.array.to_device(queue, VALUES)

    def view(**options):
        return ga.from_pyopencl(cl.array.Array(queue, 4, np.float32, data=theirs.data, **options))

    with pytest.raises(TypeError, match="CommandQueue"):
        ga.device(queue.context)
    with pytest.raises(TypeError, match="not ndarray"):
        ga.from_pyopencl(VALUES)
    with pytest.raises(TypeError, match="from_pyopencl"):
        ga.asarray(theirs)
    with pytest.raises(ValueError, match="with_queue"):
        ga.from_pyopencl(theirs.with_queue(None))
    with pytest.raises(ValueError, match="multiples"):
        view(offset=2)
    with pytest.raises(ValueError, match="outside its buffer"):
        view(offset=36)
    with pytest.raises(ValueError, match="read-only"):
        view(strides=(0,))[0] = 1
    with pytest.raises(ValueError, match="read-only"):
        ga.to_pyopencl(ga.broadcast_to(ga.asarray(VALUES), (2, 12)))


def test_exporting_a_view_with_a_wider_dtype_covers_the_whole_buffer():
    x = ga.asarray(VALUES[:3])
    last = x[2:] * 2
    theirs = ga.to_pyopencl(x[:2].view(np.complex64))
    cl.enqueue_copy(theirs.queue, theirs.base_data, -VALUES[:3])
    assert (x.tolist(), last.tolist()) == ([0, -1, -2], [4])
