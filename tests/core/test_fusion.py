"""How many kernels run, how many are built, and how much memory they keep."""

import tracemalloc

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, by_precision, fitted, new_programs, resident

import gpuarr as ga
from gpuarr._core import evaluation
from gpuarr._core.readers import pending_blocks
from gpuarr._diagnostics.bench.workloads import jacobi_step, smooth_step

pytestmark = pytest.mark.usefixtures("compiled")

JACOBI = 0.5, 0.25, -2.0, 0.8


def used_bytes():
    return ga.current_device().memory().used


def test_a_jacobi_step_is_one_large_kernel_and_one_small_download(each_kernel_family, rng):
    u, f = fitted(rng.random((2, 300, 320)))
    on_device = resident(u), resident(f)
    for _ in range(3):
        with ga.profile() as p:
            error = jacobi_step(*on_device, *JACOBI)
        assert error == pytest.approx(jacobi_step(u, f, *JACOBI), rel=by_precision(1e-13, 1e-6))
        # The others add up the groups' sums and copy the border.
        assert [each.name for each in p._of("launch")] == ["reduce", "reduce", "copy_outside"]
        assert (p.uploads, p.downloads, p.bytes_downloaded) == (0, 1, u.itemsize)
    assert_same(on_device[0], u)


def test_jacobi_needs_three_arrays(masked, rng):
    with masked(name="with a pool of its own") as device:
        u, f = (ga.asarray(each) for each in rng.random((2, 500, 512)))
        for _ in range(5):
            jacobi_step(u, f, *JACOBI)
    assert device.memory().peak <= 3.5 * u.nbytes


def test_smooth_moves_nothing_inside_the_loop(rng):
    a, b = rng.random((2, 40, 50), np.float32)
    on_device = resident(a), resident(b)
    with ga.profile() as p:
        for _ in range(10):
            smooth_step(a, b)
            smooth_step(*on_device)
    assert (p.launches, p.uploads, p.downloads) == (20, 0, 0)
    assert_same(on_device[1], b)


@pytest.mark.slow
def test_a_long_loop_builds_nothing_and_gains_no_memory():
    x, v = ga.zeros(50, np.float32), resident(np.ones(50, np.float32))

    def run(x, steps):
        for step in range(steps):
            x = x + (1 + step % 2) * v
            energy = (x * x).sum()
        return x, energy

    x, _ = run(x, 20)
    tracemalloc.start()
    try:
        with ga.profile() as p:
            x, _ = run(x, 10_000)
        programs, device_bytes = new_programs(p), used_bytes()
        del p
        host_bytes = tracemalloc.get_traced_memory()[0]
        x, _ = run(x, 2_000)
        assert tracemalloc.get_traced_memory()[0] - host_bytes < 10_000
    finally:
        tracemalloc.stop()
    assert (programs, used_bytes()) == (0, device_bytes)
    assert_same(x, np.full(50, 1.5 * 12_020, np.float32))


def test_a_new_size_offset_or_scalar_builds_nothing(each_kernel_family):
    def run(rows, columns, start, scale):
        data = np.arange(rows * columns, dtype=np.float32).reshape(rows, columns) % 7
        a = ga.asarray(data)
        assert_same(a.ravel()[start:] * scale + 1, data.ravel()[start:] * scale + 1)
        assert_same(a.T.copy(), data.T)
        for axis in (0, 1, None):
            assert_same(a.sum(axis), data.sum(axis))

    run(30, 40, 0, 2.0)
    with ga.profile() as p:
        run(2, 3, 5, 1.0)
        run(3, 70_000, 1, 0.0)
        run(501, 333, 2, -3.5)
    assert new_programs(p) == 0


def test_trig_is_one_kernel_and_accurate_for_large_arguments():
    a = resident(np.arange(2, 2e7 + 1, 2, dtype=np.float32))
    with ga.profile() as p:
        result = np.asarray(ga.sin(a) ** 2 + ga.cos(a) ** 2)
    assert p.launches == 1
    assert np.abs(result - 1).max() < 5e-7


def test_fortran_order_is_kept_without_a_transposing_copy(rng):
    a, b = (np.asfortranarray(each) for each in fitted(rng.random((2, 37, 41))))
    with ga.profile() as p:
        product = ga.asarray(a) * ga.asarray(b)
        assert_same(product, a * b)
    assert p.launches == 1
    assert product.strides == np.asarray(product).strides == a.strides


def test_a_sum_of_400_arrays_stays_within_the_argument_limit(masked):
    with masked(max_argument_bytes=1024):
        total = sum(ga.asarray(np.full(3, value, np.float32)) for value in range(400))
        assert_same(total, np.full(3, 79800, np.float32))


def test_a_long_chain_is_cut_into_repeating_kernels():
    def program(xp):
        x = xp.asarray(np.arange(5, dtype=np.int32))
        for step in range(2000):
            x = x * 3 + step
        return x

    with ga.profile() as p:
        assert_like_numpy(program)
    assert new_programs(p) <= 4
    assert p.launches <= 2000 // 15


def test_coupled_variables_are_cut_into_repeating_kernels():
    def program(xp):
        x, y = xp.asarray(np.arange(5, dtype=np.int32)), xp.asarray(np.ones(5, np.int32))
        for _ in range(300):
            x, y = x + 3 * (2 * x - 4 * x * y), y + 5 * (7 * x * y - 9 * y)
        return x, y

    with ga.profile() as p:
        assert_like_numpy(program)
    assert new_programs(p) <= 12


def test_live_recipes_are_bounded():
    x = resident(np.zeros(3, np.float32))
    kept = [x + value for value in range(1000)]
    assert len(pending_blocks(x.device._context)) <= evaluation.MAX_PENDING
    assert [float(each[0]) for each in kept] == list(range(1000))


def test_a_kept_element_does_not_keep_its_whole_array():
    u, history = ga.zeros(1 << 20, np.float32), []
    before = used_bytes()
    for _ in range(20):
        u += 1
        history.append(u[5])
    assert used_bytes() - before < 4 * u.nbytes
    assert list(map(float, history)) == list(range(1, 21))


def test_a_write_runs_readers_of_very_different_sizes():
    data = np.arange(1 << 19, dtype=np.float32)
    x = resident(data)
    everything, few = x + 1, x[:3] + 1
    x[0] = -5
    assert_same(everything, data + 1)
    assert_same(few, data[:3] + 1)


def test_a_row_by_row_loop_writes_in_place():
    a = resident(np.ones((64, 100), np.float32))
    buffer = a._storage.block.buffer
    with ga.profile() as p:
        for row in range(1, 64):
            a[row] += a[row - 1]
    assert p.launches == 63
    assert a._storage.block.buffer is buffer
    assert_same(a, np.ones((64, 100), np.float32).cumsum(0))


def test_results_do_not_depend_on_where_fusion_cut(each_kernel_family, monkeypatch, rng):
    data = rng.standard_normal((130, 310), np.float32)

    def program():
        a = ga.asarray(data)
        r = a[1:, :-1] * a[:-1, 1:] + a[1:, 1:]
        return [r.sum(), r.sum(axis=0), r]

    fused = program()
    monkeypatch.setattr(evaluation, "is_eager", True)
    with ga.profile() as p:
        eager = program()
    assert p.launches >= 4
    for pair in zip(fused, eager, strict=True):
        assert_same(*pair)
