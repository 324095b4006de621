"""What the Array API standard asks of the namespace itself."""

import numpy as np
import pytest
from checks import assert_same, available

import gpuarr as ga


def test_an_array_names_its_namespace():
    x = ga.zeros(1)
    assert x.__array_namespace__() is x.__array_namespace__(api_version="2023.12") is ga
    assert ga.__array_api_version__ == "2025.12"
    with pytest.raises(ValueError, match=r"2025\.12"):
        x.__array_namespace__(api_version="1999.12")


def test_dtypes_follow_the_device(masked):
    info, narrow = ga.__array_namespace_info__(), masked(has_float64=False)
    assert info.default_device() in info.devices()
    standard = np.__array_namespace_info__().dtypes()
    assert info.dtypes() == {
        name: each for name, each in standard.items() if available(each) == each
    }
    assert list(info.dtypes(device=narrow, kind=("bool", "real floating"))) == ["bool", "float32"]
    with narrow:
        assert info.default_dtypes()["real floating"] == ga.ones(1).dtype == np.float32
        assert info.default_dtypes()["complex floating"] == np.complex64


def test_finfo_has_python_numbers():
    limits = ga.finfo(ga.zeros(1, ga.complex64))
    assert (type(limits.eps), limits.eps, limits.bits) == (float, 2.0**-23, 32)
    assert limits.dtype == ga.float32


@pytest.mark.float64
def test_astype_moves_to_a_device_with_other_dtypes(masked):
    narrow = masked(has_float64=False)
    there = ga.astype(ga.asarray([2.0**40 + 1]), ga.int64, device=narrow)
    assert there.device is narrow
    assert_same(ga.astype(there, ga.float64, device=ga.current_device()), [2.0**40 + 1])
    with pytest.raises(TypeError, match="casting rule"):
        there.astype(ga.int8, casting="safe")


def test_questions_about_shapes_move_nothing():
    x = ga.zeros((2, 3), np.complex64)
    with ga.profile() as profile:
        assert (ga.shape(x), ga.ndim(x), ga.size(x), ga.size(x, -1)) == ((2, 3), 2, 6, 3)
        assert ga.iscomplexobj(x)
        assert ga.isrealobj(x.real)
    assert (profile.launches, profile.downloads) == (0, 0)
    assert (ga.shape([[1, 2]]), ga.ndim(3)) == ((1, 2), 0)
    assert ga.broadcast_shapes((2, 1), 3, ()) == (2, 3)
    assert ga.array(3, ndmin=2).shape == (1, 1)
