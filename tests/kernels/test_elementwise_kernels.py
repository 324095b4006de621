"""Each skeleton at sizes around its tiles, vectors and groups."""

import numpy as np
import pytest
from checks import assert_same

import gpuarr as ga
from gpuarr._kernels import copy_outside, geometry

pytestmark = pytest.mark.usefixtures("each_kernel_family", "compiled")


def numbers(*shape, dtype=np.float32):
    return (np.arange(np.prod(shape)) % 2039).astype(dtype).reshape(shape)


@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float32, np.complex128])
def test_contiguous_at_every_alignment_writes_only_its_range(dtype):
    for size in (1, 7, 1023, 1024, 2049, 16385):
        for source, target in ((0, 0), (8, 8), (1, 0), (0, 3)):
            data, expected = numbers(size + 8, dtype=dtype), np.ones(3 * size + 20, dtype)
            out = ga.asarray(expected)
            ga.evaluate(out)
            expected[target : target + size] = data[source : source + size]
            out[target : target + size] = ga.asarray(data)[source : source + size]
            assert_same(out, expected)


def test_inputs_of_different_widths_and_a_broadcast_element():
    a, b = numbers(5000, dtype=np.int8), numbers(5000)
    assert_same(ga.asarray(a) * ga.asarray(b) > ga.asarray(b)[9:10], a * b > b[9:10])


@pytest.mark.parametrize("shape", [(2, 2), (33, 31), (64, 128), (3, 5000), (5000, 3), (257, 300)])
def test_transposition(shape):
    a, b = numbers(*shape), numbers(*shape[::-1])
    assert_same(ga.asarray(b).T.copy(), b.T)
    assert_same(ga.asarray(a) - ga.asarray(b).T, a - b.T)
    assert_same(ga.asarray(a) - ga.asarray(np.asfortranarray(a)), np.zeros_like(a))


def test_more_transposed_inputs_than_local_memory_holds():
    a = numbers(4, 40, 40, dtype=np.complex128)
    x = ga.asarray(a)
    assert_same(x[0] + x[1].T + x[2].T[::-1], a[0] + a[1].T + a[2].T[::-1])


def test_strided_and_permuted_stacks():
    data = numbers(5, 7, 35, 9)
    x = ga.asarray(data)
    assert_same(x[::2, 1:, ::-3, 2:7].copy(), data[::2, 1:, ::-3, 2:7])
    assert_same(x.transpose(3, 1, 0, 2).copy(), data.transpose(3, 1, 0, 2))


def test_a_rank_whose_strides_exceed_the_argument_bytes(masked):
    data = numbers(*[2] * 13)
    with masked(max_argument_bytes=256):
        assert_same(ga.asarray(data).T.copy(), data.T)


def test_64_bit_indices(monkeypatch):
    monkeypatch.setattr(geometry, "_INT32_LIMIT", 0)
    data = numbers(67, 71, dtype=np.int16)
    x = ga.asarray(data)
    assert_same(x[1:, ::2] + x[:-1, ::-2], data[1:, ::2] + data[:-1, ::-2])
    assert_same(x.T.copy(), data.T)
    assert_same(x[:, 1:].argmax(axis=0), data[:, 1:].argmax(axis=0))


def test_a_device_with_small_groups(masked):
    data = numbers(67, 71)
    with masked(max_group_size=48):
        x = ga.asarray(data)
        assert_same(x.T.copy(), data.T)
        for axis in (0, 1, None):
            assert_same(x.sum(axis), data.sum(axis))


def test_copy_outside_copies_exactly_the_other_elements(rng):
    data = numbers(5, 6, 7) + 1
    source, context = ga.asarray(data), ga.current_device()._context
    ga.evaluate(source)
    for _ in range(200):
        starts, steps = rng.integers(0, 3, 3), rng.choice([1, 1, 2, 3, -1], 3)
        key = tuple(slice(a, None if s < 0 else -a or None, s) for a, s in zip(starts, steps))  # noqa: B905
        if data[key].size in (0, data.size):
            continue
        target = ga.asarray(np.zeros_like(data))
        buffers = [each._storage.block.argument() for each in (target, source)]
        copy_outside.plan(context, source[key].T._layout, data.size, 4).run(*buffers)
        copied, expected = np.empty_like(data), data.copy()
        expected[key] = 0
        context.download(copied, buffers[0])
        np.testing.assert_array_equal(copied, expected)


def test_in_place_sine_with_hard_arguments_among_easy_ones():
    data = np.linspace(0, 10, 3000, dtype=np.float32)
    data[1500] = 1e30
    x = ga.asarray(data)
    ga.evaluate(x)
    ga.sin(x, out=x)
    np.testing.assert_allclose(x, np.sin(data.astype(float)), atol=3e-7)
