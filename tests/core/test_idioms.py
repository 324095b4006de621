"""What real programs are made of, each with the launches, waits and builds that it may take."""

import json

import loop_bodies
import numpy as np
import pytest
from checks import resident
from processes import python_output

import gpuarr as ga
from gpuarr._diagnostics.long_function import equation_of_state

SHAPE = 96, 128


def laplacian(xp, u, v):
    return xp.roll(u, 1, 0) + xp.roll(u, -1, 0) + xp.roll(u, 1, 1) + xp.roll(u, -1, 1) - 4 * u


def padded_stencil(xp, u, v):
    p = xp.pad(u, 1, "edge")
    return p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * p[1:-1, 1:-1]


def difference_of_a_product(xp, u, v):
    f = u * v
    return f[1:] - f[:-1]


def transposed_product(xp, u, v):
    return (u * v).T + u.T


def two_results(xp, u, v):
    return u + v, u - v


def softmax(xp, u, v):
    powers = xp.exp(u - u.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def layer_norm(xp, u, v):
    centred = u - u.mean(1, keepdims=True)
    return centred / xp.sqrt(u.var(1, keepdims=True) + 1e-5) * v[0] + v[1]


def stack_of_100(xp, u, v):
    return xp.stack([(u, v)[n % 2][n // 2] for n in range(100)])


def array_of_32_scalars(xp, u, v):
    return xp.array([u[n, 2 * n] for n in range(32)])


def masked_update(xp, u, v):
    m = u > 1
    v[m] = v[m] ** 2 + u[m]
    return v


def largest_of_each_row(xp, u, v):
    return u[xp.arange(len(u)), u.argmax(1)]


def one_index_array_twice(xp, u, v):
    rows = (u[0] * 20).astype(np.int64)
    return u[rows], v[rows]


def interleaved_views(xp, u, v):
    u[1:-2:2] = (u[:-3:2] + u[2:-1:2]) / 2
    return u


def long_function(xp, u, v):
    return equation_of_state(xp, u / 2, v / 2, u * v / 4)


IDIOMS = {
    # The most launches, and the most waits.
    laplacian: (1, 0),
    padded_stencil: (1, 0),
    difference_of_a_product: (1, 0),
    transposed_product: (1, 0),
    two_results: (1, 0),
    softmax: (1, 0),
    layer_norm: (1, 0),
    stack_of_100: (10, 0),
    array_of_32_scalars: (4, 0),
    masked_update: (5, 1),
    largest_of_each_row: (2, 0),
    one_index_array_twice: (3, 1),
    interleaved_views: (1, 0),
    long_function: (1, 0),
}


def as_tuple(results):
    return results if isinstance(results, tuple) else (results,)


@pytest.mark.parametrize("idiom", IDIOMS, ids=lambda idiom: idiom.__name__)
def test_idiom(idiom, compiled, rng):
    data = [2 * rng.random(SHAPE, np.float32) for _ in range(2)]
    u, v = map(resident, data)
    with ga.profile() as profile:
        results = as_tuple(idiom(ga, u, v))
        ga.evaluate(*results)
    for actual, expected in zip(results, as_tuple(idiom(np, *data)), strict=True):
        np.testing.assert_allclose(np.asarray(actual), expected, 1e-4, 1e-4, strict=True)
    launches, waits = IDIOMS[idiom]
    assert profile.launches <= launches
    assert profile.downloads <= waits


def test_a_function_of_python_numbers_needs_no_device(compiled):
    with ga.profile() as profile:
        result = ga.cos(0.3)
        number = float(result)
    assert type(result) is ga.Array
    assert number == np.cos(result.dtype.type(0.3))
    assert profile.launches == profile.downloads == profile.uploads == 0


def test_the_masked_update_with_the_kernels_for_gpus(masked, compiled, rng):
    with masked(cpu_kernels=False):
        test_idiom(masked_update, compiled, rng)


@pytest.fixture(scope="module")
def empty_cache(tmp_path_factory):
    """A stored kernel is loaded at its first use, where `auto` would never have built it."""
    return tmp_path_factory.mktemp("kernels")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("loop", "mode", "most_builds"),
    [
        ("oscillator", "auto", 5),
        ("clipped_and_read", "auto", 12),
        ("towards_random_rows", "auto", 12),
        ("towards_random_rows", "now", 12),
        ("with_history", "auto", 12),
        ("with_history", "now", 12),
        ("runge_kutta", "auto", 12),
        ("runge_kutta", "now", 12),
    ],
)
def test_a_loop_stops_building_and_keeps_its_memory_flat(loop, mode, most_builds, empty_cache):
    if ga.current_device()._capabilities.needs_short_kernels:
        pytest.skip("the device has no interpreter, and cuts expressions elsewhere")
    cache = {"GPUARR_CACHE_DIR": empty_cache} if mode == "auto" else {}
    output = python_output(loop_bodies.__file__, loop, GPUARR_BUILD=mode, **cache)
    (builds, used), (further_builds, used_later) = json.loads(output)
    assert builds + further_builds <= most_builds
    kept = loop_bodies.LENGTHS[1] if loop == "with_history" else 0
    assert used_later <= used + (kept + 4) * loop_bodies.ROW_BYTES
