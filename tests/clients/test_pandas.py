"""pandas takes device arrays through the host. It must not misread one."""

import numpy as np
import pandas as pd
import pytest

import gpuarr as ga

pytestmark = pytest.mark.filterwarnings("ignore:Treating an array-like")

FRAME = pd.DataFrame({"a": [1, 2, 3]})


@pytest.mark.parametrize("indexed", [FRAME.iloc, FRAME.a.iloc])
def test_a_mask_is_not_taken_as_positions(indexed):
    mask = ga.asarray([False, True, True])
    with pytest.raises(TypeError, match=r"np.asarray\(mask\)"):
        indexed[mask]
    assert len(indexed[np.asarray(mask)]) == 2


def test_other_uses_of_positions_and_bools_work():
    assert FRAME.iloc[ga.asarray([2, 0])].a.tolist() == [3, 1]
    assert FRAME.index[ga.asarray([False, True, True])].tolist() == [1, 2]
    assert pd.Series(ga.asarray([False, True]), dtype=int).tolist() == [0, 1]
