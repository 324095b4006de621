"""sort and argsort against NumPy's stable sort, bit for bit."""

import shutil

import numpy as np
import pytest
from checks import assert_like_numpy, assert_same, fitted, new_programs, resident
from processes import python_output

import gpuarr as ga

REAL_DTYPES = [np.dtype(code) for code in "?bhilBHILefd"]
# The ends of each method's range of lengths, partial tiles, and more rows than one tile takes.
SHAPES = [(1, 1), (700, 3), (40, 32), (130, 33), (3, 2048), (2, 2049), (2, 4096), (2, 4097)]

UNDER_OCLGRIND = """
import numpy as np, gpuarr as ga
from gpuarr._kernels import sort, variant
variant._LARGEST_GROUP = 32
sort._index_bytes = lambda length: 8
for dtype in (np.float16, np.int64):
    for shape in ((5, 7), (3, 70), (2, 600)):
        data = np.random.default_rng(0).normal(0, 99, shape).astype(dtype)
        assert np.array_equal(ga.argsort(data).to_numpy(), np.argsort(data, stable=True))
"""


def awkward(rng, dtype, shape):
    """Any bit patterns, with many ties and the special values."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    if dtype.kind == "c":
        parts = rng.choice([0.0, -0.0, 1.0, -2.0, np.inf, np.nan, -np.nan], (*shape, 2))
        return parts.astype(np.finfo(dtype).dtype).view(dtype)[..., 0]
    if dtype.kind == "f":
        tiny = np.finfo(dtype).smallest_subnormal
        special = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, tiny, -tiny, 1], dtype)
    else:
        special = np.array([0, 1, np.iinfo(dtype).min, np.iinfo(dtype).max], dtype)
    anything = rng.integers(0, 256, (*shape, dtype.itemsize), np.uint8).view(dtype)[..., 0]
    return np.where(rng.random(shape) < 0.3, rng.choice(special, shape), anything)


def expected_order(data, axis, descending):
    if descending:  # Negating keeps NaN last and equal elements in their order.
        data = -data if data.dtype.kind in "fc" else ~data
    return np.argsort(data, axis, stable=True)


def check_sort(data, axis=-1, descending=False, array=None):
    array = ga.asarray(data) if array is None else array
    order = expected_order(data, axis, descending)
    assert_same(ga.argsort(array, axis=axis, descending=descending), order)
    values = np.asarray(ga.sort(array, axis=axis, descending=descending))
    assert (values.shape, values.dtype) == (data.shape, data.dtype)
    assert values.tobytes() == np.take_along_axis(data, order, axis).tobytes()


@pytest.mark.parametrize("dtype", REAL_DTYPES, ids=str)
def test_every_dtype_and_method(rng, dtype):
    for shape in SHAPES:
        for descending in (False, True):
            check_sort(awkward(rng, dtype, shape), descending=descending)


def test_both_kernel_families(rng, each_kernel_family):
    for shape in SHAPES:
        check_sort(awkward(rng, "f", shape))
    check_sort(awkward(rng, "f", (2, 140_001)), descending=True)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("oclgrind"), reason="Oclgrind is not installed")
def test_gpu_kernels_have_no_races_with_small_groups_and_wide_indices(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(UNDER_OCLGRIND)
    python_output("-m", "gpuarr", "check", script)


def test_complex_order(rng):
    for descending in (False, True):
        check_sort(awkward(rng, "F", (3, 200)), descending=descending)


def test_rows_that_are_constant_sorted_or_reversed():
    ramp = np.arange(5000, dtype=np.int32)
    for length in (1000, 5000):
        check_sort(np.stack([ramp * 0, ramp, -ramp, ramp * 0 - 1])[:, :length].copy())


def test_axes_and_views(rng):
    data = awkward(rng, "f", (5, 40, 7))
    array = ga.asarray(data)
    for axis in (0, 1, -1):
        check_sort(data, axis, array=array)
    check_sort(data[2:], array=array[2:])
    check_sort(data[:, ::-2, 3], array=array[:, ::-2, 3])
    check_sort(np.broadcast_to(data[0, 0], (4, 7)), 0, array=ga.broadcast_to(array[0, 0], (4, 7)))
    long = awkward(rng, "f", (5003,))
    check_sort(long[3:], array=ga.asarray(long)[3:])


def test_numpy_spellings():
    data = [[8, np.nan, -1], [np.inf, 3, 3]]
    assert_same(ga.sort(data, None), [-1, 3, 3, 8, np.inf, np.nan])
    assert_same(ga.argsort(data, None, " Mergesort "), [2, 4, 5, 0, 3, 1])
    assert_same(ga.asarray(data).argsort(), [[2, 0, 1], [1, 2, 0]])
    assert_like_numpy(lambda xp: xp.argsort(xp.asarray(5.0)))
    for shape in ((0,), (0, 3), (3, 0)):
        check_sort(fitted(np.zeros(shape)))


def test_sorting_in_place_changes_views_and_spares_earlier_expressions():
    x = ga.asarray(np.float32([[3, 1, 2], [9, 8, 7]]))
    before, column = x + 0, x[:, 0]
    assert x[1].sort() is None
    assert_same(column, np.float32([3, 7]))
    x.sort(descending=True)
    assert_same(x, np.float32([[3, 2, 1], [9, 8, 7]]))
    assert_same(before, np.float32([[3, 1, 2], [9, 8, 7]]))


def test_lexsort_and_partition(rng):
    keys = rng.integers(0, 3, (3, 50))
    assert_like_numpy(lambda xp: xp.lexsort(xp.asarray(keys)))
    assert_like_numpy(lambda xp: xp.lexsort((keys[0] * 0.5, keys[1])))
    assert_same(ga.partition(keys, [3, -1]), np.sort(keys))
    assert_same(ga.argpartition(keys, 1, axis=0), np.argsort(keys, 0, stable=True))


def test_dtypes_of_one_size_share_kernels_and_short_rows_take_one_launch(rng):
    ga.sort(awkward(rng, "f", (9, 100)))
    array = resident(awkward(rng, "i", (50, 500)))
    with ga.profile() as profile:
        ga.argsort(array, descending=True)
    assert (profile.launches, new_programs(profile), profile.downloads) == (1, 0, 0)
    assert "sort: tile" in str(profile)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: ga.sort(x, 1), np.exceptions.AxisError, "out of bounds"),
        (lambda x: ga.sort(x[0]), np.exceptions.AxisError, "out of bounds"),
        (lambda x: ga.sort(x, kind="bubble"), ValueError, "sort kind"),
        (lambda x: ga.sort(x, order="name"), ValueError, "lexsort"),
        (lambda x: x.sort(None), TypeError, "integer"),
        (lambda x: ga.broadcast_to(x, (2, 3)).sort(), ValueError, "read-only"),
        (lambda x: ga.lexsort([x, x[1:]]), ValueError, "same shape"),
        (lambda x: ga.lexsort([]), TypeError, "one key"),
        (lambda x: ga.partition(x, 3), ValueError, "out of bounds"),
        (lambda x: ga.partition(x, 1.0), TypeError, "integer"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call(ga.asarray([3.0, 1.0, 2.0]))
