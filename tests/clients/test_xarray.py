"""xarray around device arrays, against the same around NumPy's."""

import numpy as np
import pytest
import xarray as xr
from checks import resident
from client_checks import assert_close, no_downloads

import gpuarr as ga

pytestmark = pytest.mark.slow

DATA = np.random.default_rng(0).random((48, 30), np.float32)
DATA[DATA > 0.9] = np.nan
DATA[:, 7] = np.nan

PROGRAMS = {
    "arithmetic": lambda a: 2 * a + np.sin(a.T),
    "alignment": lambda a: a + a.isel(x=slice(3, 20)),
    "mean": lambda a: a.mean("time"),
    "std": lambda a: a.std("x", ddof=1),
    "max": lambda a: a.max("x"),
    "fillna": lambda a: a.fillna(0),
    "groupby mean": lambda a: a.groupby("month").mean(),
    "groupby anomaly": lambda a: a.groupby("month") - a.groupby("month").mean(),
    "rolling mean": lambda a: a.rolling(time=5).mean(),
    "rolling max": lambda a: a.rolling(time=5, center=True, min_periods=2).max(),
    "chunked by Dask": lambda a: a.chunk(time=24).mean("time").compute(),
}


def labelled(data):
    coordinates = {"x": np.arange(30, dtype=np.float32), "month": ("time", np.arange(48) % 12)}
    return xr.DataArray(data, dims=("time", "x"), coords=coordinates)


@pytest.mark.filterwarnings("ignore:All-NaN slice", "ignore:invalid value:RuntimeWarning")
@pytest.mark.parametrize("name", PROGRAMS)
def test_results_are_numpys_and_stay_on_the_device(name):
    if name == "rolling mean" and not ga.current_device().has_float64:
        pytest.skip("xarray asks for float64 to count a window's values")
    a = labelled(resident(DATA))
    with no_downloads(beyond=DATA.nbytes if "Dask" in name else 256):  # A small array's token.
        actual = PROGRAMS[name](a)
    expected = PROGRAMS[name](labelled(DATA))
    assert actual.dims == expected.dims
    assert actual.coords.equals(expected.coords)
    assert_close(actual.data, expected.data)


def test_going_to_the_host():
    a = labelled(ga.asarray(DATA))
    assert type(a.as_numpy().data) is np.ndarray
    xr.testing.assert_identical(a.as_numpy(), labelled(DATA))
