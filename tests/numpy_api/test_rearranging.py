"""Rolling, tiling, grids, windows, diagonals and padding, against NumPy."""

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, resident

import gpuarr as ga

GRID = np.arange(60.0).reshape(3, 4, 5) ** 2 % 37

PROGRAMS = {
    "roll": lambda xp, x: (xp.roll(x, 7), xp.roll(x, -9, 1), xp.roll(x[:0], 1, 0)),
    "roll along several axes": lambda xp, x: (
        xp.roll(x, (1, 2, 1), (0, -1, 0)),
        xp.roll(x, 1, (1, 2)),
        xp.roll(x, (1, 2), 2),
    ),
    "roll of a number": lambda xp, x: xp.roll(x[0, 0, 1], 3),
    "tile": lambda xp, x: (xp.tile(x, 2), xp.tile(x[0, 0], (2, 1, 3)), xp.tile(x, (0, 2))),
    "flips": lambda xp, x: (xp.fliplr(x), xp.flipud(x)),
    "rot90": lambda xp, x: tuple(xp.rot90(x, k, (2, 0)) for k in range(-1, 4)),
    "meshgrid": lambda xp, x: xp.meshgrid(x[0, 0], x[0, :, 0], x[:, 0, 0]),
    "meshgrid ij": lambda xp, x: xp.meshgrid(x[0, 0], x[0, :, 0], indexing="ij"),
    "sparse meshgrid": lambda xp, x: tuple(xp.meshgrid(x[0, 0], x[0, :, 0], sparse=True)),
    "indices": lambda xp, x: xp.indices((2, 3)),
    "eye": lambda xp, x: (xp.identity(3), xp.eye(1, 4, 2), xp.eye(3, M=0), xp.eye(4, 1, -3)),
    "eye beyond its corners": lambda xp, x: tuple(xp.eye(3, 4, k) for k in range(-5, 6)),
    "tri": lambda xp, x: xp.tri(3, 4, -1, bool),
    "tril": lambda xp, x: tuple(xp.tril(x, k) for k in (-9, -4, -3, 0, 4, 9)),
    "triu": lambda xp, x: (xp.triu(x, 1), xp.triu(x[0].T, -1), xp.triu(x[0, 0]), xp.triu(x, 5)),
    "diagonal": lambda xp, x: (x.diagonal(), xp.diagonal(x, -1, 2, 1), xp.diagonal(x, 9)),
    "diag": lambda xp, x: (xp.diag(x[0], 2), xp.diag(x[0, 0], -2), xp.diag(x[0, 0, :0])),
    "trace": lambda xp, x: (xp.trace(x[0]), x.trace(1, 1, 2)),
    "fill_diagonal": lambda xp, x: xp.fill_diagonal(x[1], -1) or x,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_like_numpy(name):
    assert_like_numpy(lambda xp: PROGRAMS[name](xp, xp.array(GRID)))


def test_triangles_on_each_kernel_family_fuse(each_kernel_family):
    x = resident(GRID[0])
    with ga.profile() as profile:
        assert_same(ga.tril(x) + ga.eye(4, 5, 2), np.tril(GRID[0]) + np.eye(4, 5, 2))
    assert profile.launches == 1


@pytest.mark.parametrize(("window", "axis"), [(2, 1), ((3, 1, 2), None), ((2, 3), (2, 2))])
def test_sliding_windows(window, axis):
    expected = np.lib.stride_tricks.sliding_window_view(GRID, window, axis)
    assert_same(ga.sliding_window_view(ga.array(GRID), window, axis), expected)


@pytest.mark.parametrize("view", [ga.diagonal, lambda x: ga.sliding_window_view(x, 2, 0)[1:]])
def test_diagonals_and_windows_are_read_only_views(view):
    x = ga.array(GRID)
    seen = view(x)
    with pytest.raises(ValueError, match="read-only"):
        seen[...] = 0
    x[...] = 3
    assert_same(seen, np.full(seen.shape, 3.0))


@pytest.mark.parametrize("shape", [(1, 3, 4), (2, 1, 4), (1, 1, 4), (2, 3, 1)])
@pytest.mark.parametrize("order", "CF")
def test_a_copy_of_a_broadcast_array_has_numpys_order(shape, order):
    def copies(xp):
        x = xp.broadcast_to(xp.ones(shape, "int16", order), (2, 3, 4))
        rolled = xp.roll(x, 0, 1), xp.roll(x, 1, 2)
        return x.copy("K"), xp.array(x), xp.zeros_like(x), x.astype("int32"), *rolled

    for ours, theirs in zip(copies(ga), copies(np), strict=True):
        assert ours.strides == theirs.strides
        assert_same(ours, theirs)


def test_bad_windows():
    with pytest.raises(ValueError, match="larger than"):
        ga.sliding_window_view(ga.array(GRID), 5, 1)
    with pytest.raises(ValueError, match="one length for each"):
        ga.sliding_window_view(ga.array(GRID), 2)
    with pytest.raises(ValueError, match="cannot be writeable"):
        ga.sliding_window_view(ga.array(GRID), 2, 0, writeable=True)


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("constant", {}),
        ("constant", {"constant_values": ((1, 2), (3, 4))}),
        ("edge", {}),
        ("wrap", {}),
        ("reflect", {}),
        ("symmetric", {"reflect_type": "even"}),
        ("maximum", {"stat_length": (2, 9)}),
        ("minimum", {}),
        ("mean", {"stat_length": 2}),
        ("median", {}),
        ("linear_ramp", {"end_values": (5, -3)}),
    ],
)
@pytest.mark.parametrize("widths", [1, ((0, 2), (8, 16))])
def test_pad(mode, options, widths):
    assert_like_numpy(lambda xp: xp.pad(xp.array(GRID[0]), widths, mode, **options))


@pytest.mark.parametrize("mode", ["mean", "linear_ramp", "reflect"])
def test_pad_of_integers_and_of_a_single_row(mode):
    assert_like_numpy(lambda xp: xp.pad(xp.asarray([[3, -8, 1, 6]]), (2, 3), mode))


@pytest.mark.parametrize(
    ("error", "arguments", "options"),
    [
        (ValueError, (GRID, -1), {}),
        (TypeError, (GRID, 1.5), {}),
        (ValueError, (GRID, 1, "sideways"), {}),
        (ValueError, (GRID, 1, "edge"), {"constant_values": 1}),
        (ValueError, (GRID[:0], 1, "wrap"), {}),
        (ValueError, (GRID, 1, "reflect"), {"reflect_type": "oblique"}),
    ],
)
def test_bad_padding(error, arguments, options):
    with pytest.raises(error):
        ga.pad(*arguments, **options)
