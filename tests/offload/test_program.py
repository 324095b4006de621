"""Calling a user's kernels. They share one program, and so one build."""

import numpy as np
import pyopencl.cltypes
import pytest
from checks import assert_same, resident

import gpuarr as ga
from gpuarr._core.access import context_of

SOURCE = """
typedef float real;
typedef real scalar;
typedef float4 quad;
typedef half small;
typedef struct { char tag; int count; } Settings;
struct Incomplete;

__kernel void scale(__global real *out, __global const real *in, scalar factor) {
    out[get_global_id(0)] = in[get_global_id(0)] * factor;
}
__kernel void number(__global float *x) { x[get_global_id(0)] += get_global_id(0); }
__kernel void swap(__global float *a, __global float *b) {
    const size_t i = get_global_id(0);
    const float kept = a[i];
    a[i] = b[i];
    b[i] = kept;
}
__kernel void write_then_read(__global float *out, __global const float *in) {
    out[0] = 7;
    out[1] = in[0];
}
__kernel void integers(__global long *out, char a, unsigned short b, int c, ulong d) {
    out[0] = a; out[1] = b; out[2] = c; out[3] = d >> 1;
}
__kernel void vectors(__global quad *out, float3 a, float2 b) {
    out[0] = (float4)(a, b.x);
    out[1] = b.xyxy;
}
__kernel void triples(__global float3 *x) { x[get_global_id(0)] = (float3)(1, 2, 3); }
__kernel void mark(__global uchar *flags) { flags[get_global_id(0)] += 2 * get_global_id(0); }
__kernel void rows(__global float out[][3], __global const real (*in)[2][3]) {
    out[1][0] = in[1][0][2];
}
__kernel void halve(__global small *x) {
    vstore_half(vload_half(get_global_id(0), x) / 2, get_global_id(0), x);
}
__kernel void opaque(__global void *out, Settings settings, __global const struct Incomplete *p) {
    *(__global int *)out = settings.tag * settings.count;
}
__kernel void look_up(__global float *out, __constant float *table) {
    out[get_global_id(0)] = table[get_global_id(0)];
}
__kernel void reverse_groups(__global float *x, __local float *scratch) {
    scratch[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}
__kernel __attribute__((reqd_work_group_size(2, 2, 1))) void groups(__global int *out) {
    out[get_global_id(0) * 6 + get_global_id(1)] = get_group_id(0) * 10 + get_group_id(1);
}
#define NAMED(suffix) __kernel void made_##suffix(__global int *x) { *x = 3; }
NAMED(by_macro)
"""
program = ga.Program(SOURCE)
VALUES = np.arange(24, dtype=np.float32) ** 2
VIEWS = {
    "prefix": lambda x: x[:5],
    "offset": lambda x: x[3:],
    "reversed": lambda x: x[::-2],
    "fortran": lambda x: x.reshape(4, 6).T,
    "block": lambda x: x.reshape(4, 6)[1:3, 2:],
}


def floats(size):
    return ga.asarray(np.zeros(size, np.float32))


def test_a_call_is_one_launch_and_no_transfer():
    x, out = resident(VALUES), resident(VALUES)
    program.scale(out, x, 3, global_size=24)
    with ga.profile() as counts:
        assert program.scale(out, x, 0.5, global_size=(24,), local_size=8) is None
    assert (counts.launches, counts.builds, counts.uploads, counts.downloads) == (1, 0, 0, 0)
    assert_same(out, VALUES / 2)


def test_a_profile_counts_the_bytes_of_the_arrays():
    x, out = resident(VALUES), resident(VALUES)
    with ga.profile() as p:
        program.scale(out, x, 3, global_size=24)
        program.scale(out[:5], VALUES[:7], 3, global_size=5)
    assert [(each.label, each.nbytes) for each in p._of("launch")] == [
        ("scale", 192),
        ("scale", 48),
    ]


def test_pending_work_runs_first_and_old_readers_keep_their_values():
    x = ga.asarray(VALUES) * 2
    np.asarray(x)
    reader, copy = x * 2, x.copy()
    program.scale(x, ga.asarray(VALUES) * 3, 5, global_size=24)
    assert_same(x, VALUES * 15)
    assert_same(reader, VALUES * 4)
    assert_same(copy, VALUES * 2)


def test_an_array_and_its_copy_are_apart():
    x = ga.asarray(VALUES + 1)
    copy = x.copy()
    program.write_then_read(x, copy, global_size=1)
    assert x[:2].tolist() == [7, 1]
    assert_same(copy, VALUES + 1)


def test_a_const_argument_keeps_its_snapshot():
    x = resident(VALUES)
    np.asarray(x)
    program.scale(floats(24), x, 1, global_size=24)
    with ga.profile() as counts:
        np.asarray(x)
    assert counts.downloads == 0


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_kernel_sees_a_view_in_c_order(view):
    x, expected = ga.asarray(VALUES), VALUES.copy()
    size = view(x).size
    seen = floats(size)
    program.scale(seen, view(x), 1, global_size=size)
    assert_same(seen, view(VALUES).ravel())
    program.number(view(x), global_size=size)
    view(expected)[...] += np.arange(size).reshape(view(x).shape)
    assert_same(x, expected)


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_the_same_array_twice_is_one_pointer(view):
    x = ga.asarray(VALUES)
    program.write_then_read(view(x), view(x), global_size=1)
    assert np.asarray(view(x)).ravel()[:2].tolist() == [7, 7]


def test_an_overlapping_input_shows_the_values_from_before():
    x = ga.asarray(VALUES)
    program.scale(x[1:], x[:-1], 1, global_size=23)
    assert_same(x[1:], VALUES[:-1])
    program.write_then_read(x, x[:3], global_size=1)
    assert x[:2].tolist() == [7, 0]


def test_two_written_views_must_not_share_an_element():
    x = ga.asarray(VALUES)
    program.swap(x[::2], x[1::2], global_size=12)
    program.swap(x[:12], x[12:], global_size=12)
    assert_same(x, np.roll(VALUES.reshape(12, 2)[:, ::-1].ravel(), 12))
    with pytest.raises(ValueError, match="`a` and `b` overlap"):
        program.swap(x[1:], x[:-1], global_size=23)


def test_a_broadcast_view_can_only_be_read():
    wide, out = ga.broadcast_to(ga.asarray(VALUES[:3]), (2, 3)), floats(6)
    program.scale(out, wide, 1, global_size=6)
    assert out.tolist() == [0, 1, 4, 0, 1, 4]
    with pytest.raises(ValueError, match="read-only"):
        program.number(wide, global_size=6)


def test_numpy_inputs_and_device_scalars():
    out = floats(24)
    program.scale(out, VALUES[::-1], ga.asarray(2), global_size=np.int64(24))
    assert_same(out, VALUES[::-1] * 2)


def test_integers_at_their_limits():
    out = ga.empty(4, np.int64)
    program.integers(out, -128, np.int64(65535), np.True_, 2**64 - 1, global_size=1)
    assert out.tolist() == [-128, 65535, 1, 2**63 - 1]


@pytest.mark.parametrize(
    "arguments", [(128, 0, 0, 0), (0, np.int8(-1), 0, 0), (0, 0, 2**31, 0), (0, 0, 0, 2**64)]
)
def test_an_integer_out_of_range(arguments):
    with pytest.raises(OverflowError, match=r"of integers, .* cannot hold"):
        program.integers(ga.empty(4, np.int64), *arguments, global_size=1)


@pytest.mark.parametrize("three", [(1, 2, 3), pyopencl.cltypes.make_float3(1, 2, 3)])
def test_vectors(three):
    out = ga.empty(4, np.complex64)
    program.vectors(out, three, 4 + 5j, global_size=1)
    assert out.tolist() == [1 + 2j, 3 + 4j, 4 + 5j, 4 + 5j]


def test_three_components_take_the_room_of_four():
    x = floats((2, 4))
    program.triples(x, global_size=2)
    assert x[:, :3].tolist() == [[1, 2, 3]] * 2
    for shape in [(4, 3), 6]:
        with pytest.raises(ValueError, match="vload3"):
            program.triples(floats(shape), global_size=1)


def test_any_byte_but_zero_is_true():
    flags = ga.asarray([False, False, True])
    program.mark(flags, global_size=3)
    assert flags.view(np.uint8).tolist() == [0, 1, 1]


def test_an_element_is_written_through_a_view_only():
    x = floats(3)
    with pytest.raises(TypeError, match=r"x\[i, \.\.\.\]"):
        program.scale(x[1], VALUES[3:], 1, global_size=1)
    program.scale(x[1, ...], ga.asarray(VALUES)[3], 1, global_size=1)
    assert x.tolist() == [0, 9, 0]


def test_pointers_to_rows_are_checked_too():
    out, integers = floats((2, 3)), ga.empty((2, 2, 3), np.int32)
    program.rows(out, VALUES.reshape(4, 2, 3), global_size=1)
    assert out.tolist() == [[0, 0, 0], [64, 0, 0]]
    for arguments in [(integers, out), (out, integers)]:
        with pytest.raises(TypeError, match="takes float32 elements, not int32"):
            program.rows(*arguments, global_size=1)


def test_half():
    x = ga.asarray(VALUES, np.float16)
    program.halve(x, global_size=24)
    assert_same(x, VALUES.astype(np.float16) / 2)
    with pytest.raises(TypeError, match="takes float16"):
        program.halve(floats(4), global_size=4)


def test_structs_and_void_pointers():
    fields = [("tag", np.int8), ("count", np.int32)]
    out = ga.empty(1, np.int32)
    program.opaque(out, np.array((3, 7), np.dtype(fields, align=True)), floats(0), global_size=1)
    assert out.tolist() == [21]
    with pytest.raises(TypeError, match="structured scalar of 8 bytes"):
        program.opaque(out, np.array((3, 7), fields), out, global_size=1)


def test_constant_memory_up_to_its_limit():
    count = ga.current_device().queue.device.max_constant_buffer_size // 4
    if count > 1 << 22:
        pytest.skip("this device's constant memory is as large as its global memory")
    table, out = ga.asarray(np.arange(count + 1, dtype=np.float32)), floats(3)
    for part in (table[1:], table[1:4].copy()):
        program.look_up(out, part, global_size=3)
        assert out.tolist() == [1, 2, 3]
    with pytest.raises(ValueError, match="__global const"):
        program.look_up(out, table, global_size=3)


def test_a_copy_for_constant_memory_outlives_the_launch_thread(monkeypatch, compiled):
    table = ga.asarray(np.arange(1 << 16, dtype=np.float32))
    context = context_of(table)
    if context.direct is None or context.handle.max_constant_buffer_size > table.nbytes:
        pytest.skip("there is no launch thread, or the table needs no copy")
    monkeypatch.setattr(context.direct, "may_send", True)
    out, part = floats(3), table[1:4]
    for _ in range(500):
        for _ in range(4):  # Launches that follow closely wake the thread.
            out[1:] = 0
        program.look_up(out, part, global_size=3)
    assert out.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (lambda x: (x, x), TypeError, r"scale\(__global \w+ \*out, .*\) takes 3 arguments"),
        (lambda x: (x, ga.empty(4, np.int32), 1), TypeError, "Argument 2 .* float32 .* int32"),
        (lambda x: (x, ga.empty(4, np.complex64), 1), TypeError, "not complex64"),
        (lambda x: (x, 1.0, 1), TypeError, "takes an array, not float"),
        (lambda x: (x, x, x), TypeError, "factor`, takes a real number, not an array"),
        (lambda x: (x, x, "1"), TypeError, "not str"),
        (lambda x: (x, x, 1j), TypeError, "not complex"),
        (lambda x: (x, x, 1e39), OverflowError, "float32"),
        (lambda x: (VALUES, x, 1), TypeError, "a NumPy array would not see"),
    ],
)
def test_wrong_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        program.scale(*arguments(floats(4)), global_size=4)


def test_a_float_is_not_an_integer():
    with pytest.raises(TypeError, match="`int c`, takes an integer, not float"):
        program.integers(ga.empty(4, np.int64), 0, 0, 1.0, 0, global_size=1)


def test_arrays_on_two_devices(masked):
    other = ga.empty(4, np.float32, device=masked(name="another"))
    with pytest.raises(ValueError, match="two devices"):
        program.swap(floats(4), other, global_size=4)


@pytest.mark.parametrize("group", [2, 3, 8, 24])
def test_local_memory_and_barriers(group):
    x = ga.asarray(VALUES)
    program.reverse_groups(x, ga.LocalArray(group, np.float32), global_size=24, local_size=group)
    assert_same(x, VALUES.reshape(-1, group)[:, ::-1].ravel())


def test_a_barrier_in_groups_of_the_drivers_choice():
    x = ga.asarray(VALUES)
    for _ in range(2):
        program.reverse_groups(x, ga.LocalArray(24, np.float32), global_size=24)
    assert_same(x, VALUES)


def test_the_largest_group_runs_or_is_refused():
    size = ga.current_device()._capabilities.max_group_size
    x = floats(size)
    try:
        program.number(x, global_size=size, local_size=size)
    except ValueError:
        program.number(x, global_size=size)
    assert_same(x, np.arange(size, dtype=np.float32))


@pytest.mark.parametrize(
    ("scratch", "error", "message"),
    [
        (16, TypeError, "LocalArray"),
        (ga.LocalArray(4, np.int32), TypeError, "takes float32"),
        (ga.LocalArray(1 << 30, np.float32), ValueError, "bytes of local memory"),
    ],
)
def test_wrong_local_memory(scratch, error, message):
    with pytest.raises(error, match=message):
        program.reverse_groups(floats(4), scratch, global_size=4)


def test_a_required_group_is_the_default():
    out = ga.empty((4, 6), np.int32)
    program.groups(out, global_size=out.shape)
    assert out[::2, ::2].tolist() == [[0, 1, 2], [10, 11, 12]]
    with pytest.raises(ValueError, match="reqd_work_group_size"):
        program.groups(out, global_size=out.shape, local_size=(1, 2))


@pytest.mark.parametrize(
    ("sizes", "error", "message"),
    [
        ({}, TypeError, "needs global_size"),
        ({"global_size": 4.0}, TypeError, "must be an integer"),
        ({"global_size": -1}, ValueError, "at least 0"),
        ({"global_size": (1, 1, 1, 1)}, ValueError, "one to three"),
        ({"global_size": 4, "local_size": 0}, ValueError, "at least 1"),
        ({"global_size": 4, "local_size": 3}, ValueError, r"does not divide.*\(6,\)"),
        ({"global_size": 4, "local_size": (2, 2)}, ValueError, "differ in length"),
        ({"global_size": 1 << 20, "local_size": 1 << 20}, ValueError, "too large"),
    ],
)
def test_wrong_sizes_leave_the_device_working(sizes, error, message):
    x = floats(4)
    with pytest.raises(error, match=message):
        program.number(x, **sizes)
    program.number(x, global_size=4)
    assert x.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("size", [0, (3, 0)])
def test_an_empty_grid_launches_nothing(size):
    with ga.profile() as counts:
        program.number(floats(0), global_size=size)
    assert counts.launches == 0


def test_an_unknown_kernel_lists_the_known_ones():
    with pytest.raises(AttributeError, match=r"no kernel `sacle`.*groups, halve, .*made_by_macro"):
        program.sacle  # noqa: B018
    with pytest.raises(AttributeError, match="no kernel `real`"):
        program.real(global_size=1)


def test_a_kernel_named_by_a_macro():
    x = ga.empty(1, np.int32)
    program.made_by_macro(x, global_size=1)
    assert x.tolist() == [3]


def test_showing_a_program_in_a_notebook_builds_nothing():
    assert not hasattr(ga.Program("a mistake"), "_repr_html_")
