"""More elements than 32 bits count. Nothing here needs more than one 4 GB buffer."""

import numpy as np
import pytest

import gpuarr as ga

SIZE = 2**32 + 9


@pytest.mark.slow
def test_a_buffer_of_more_than_2_to_the_32_bytes():
    device = ga.current_device()
    if device._capabilities.max_buffer < SIZE:
        with pytest.raises(ga.OutOfMemoryError, match="largest buffer"):
            ga.zeros(SIZE, np.uint8)
        return
    x = ga.zeros(SIZE, np.uint8)
    x[-2] = 7
    x += 1
    assert int(x.argmax()) == 4294967303
    assert x[-3:].tolist() == [1, 8, 1]
    del x
    device.release_pool()


def test_a_broadcast_of_more_than_2_to_the_32_elements():
    x = ga.broadcast_to(ga.asarray(np.array([[1], [2], [3]], np.uint8)), (3, SIZE // 3 + 1))
    assert int(x.sum()) == 6 * (SIZE // 3 + 1)
