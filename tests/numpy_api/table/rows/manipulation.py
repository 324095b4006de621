"""Array manipulation routines."""

import numpy as np

from .. import Row

ROWS = [
    Row("shape ndim size Array.shape Array.ndim Array.size", lambda f, x: f(x(3, 4))),
    Row("Array.strides", lambda f, x: f(x(3, 4)), unlike={"empty": "its strides are all 0"}),
    Row("Array.flags", lambda f, x: [f(x(3, 4))[key] for key in "CFW"]),
    Row("Array.setflags", lambda f, x: (f(a := x(3, 4), write=False), a)),
    Row("Array.fill", lambda f, x: f(x(3, 4), 1)),
    Row("Array.flat", lambda f, x: f(x(3, 4))[1:7], lambda f, x: f(x(3, 4)).__setitem__([1, 6], 5)),
    Row("copyto", lambda f, x: f(x(3, 4), x(3, 1)), lambda f, x: f(x(3, 4), 2, where=x.mask(3, 4))),
    Row(
        "reshape Array.reshape",
        lambda f, x: f(x(3, 4), (-1, 2)),
        lambda f, x: f(x(2, 3, 4), (-1, 4), order="F"),
        lambda f, x: f(x(3, 4), -1, copy=True),
    ),
    Row(
        "ravel Array.ravel Array.flatten",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), "K"),
        lambda f, x: f(x(3, 4), "A"),
    ),
    Row("transpose permute_dims Array.transpose", lambda f, x: f(x(2, 3, 4), (1, 2, 0))),
    Row("matrix_transpose linalg.matrix_transpose Array.T Array.mT", lambda f, x: f(x(2, 3, 4))),
    Row("swapaxes Array.swapaxes moveaxis", lambda f, x: f(x(2, 3, 4), 0, -1)),
    Row("atleast_1d atleast_2d atleast_3d", lambda f, x: f(x(), x(3), x(3, 4))),
    Row("broadcast_to", lambda f, x: f(x(1, 4), (2, 3, 4))),
    Row(
        "broadcast_arrays",
        lambda f, x: f(x(3, 4), x(3, 1)),
        unlike={"writeable": "an array that grew is read-only"},
    ),
    Row("broadcast_shapes", lambda f, x: f((3, 1), 4)),
    Row("expand_dims", lambda f, x: f(x(3, 4), (0, 2))),
    Row(
        "squeeze Array.squeeze",
        lambda f, x: f(x(3, 1, 4)),
        lambda f, x: f(x(1, 4), 0),
        lambda f, x: f(x(), axis=0),
        lambda f, x: f(x(), axis=-1),
    ),
    Row(
        "concat concatenate",
        lambda f, x: f([x(3, 4), x(2, 4)]),
        lambda f, x: f([x(2, 3, 4), x(2, 3, 1)], axis=-1),
        lambda f, x: f([x(3, 4), x(2)], axis=None),
        lambda f, x: f(x(2, 3, 4), axis=1),
    ),
    Row(
        "stack",
        lambda f, x: f([x(3, 4), x(3, 4)], axis=1),
        lambda f, x: f([x(3, 4), x(3, 4)]),
        lambda f, x: f([x(3), x(3)], axis=-1),
        lambda f, x: f(x(2, 3, 4), axis=-1),
    ),
    Row(
        "vstack hstack dstack column_stack",
        lambda f, x: f([x(3, 4), x(3, 4)]),
        lambda f, x: f([x(3), x(3)]),
        lambda f, x: f(x(3, 4)),
    ),
    Row("append", lambda f, x: f(x(3, 4), x(1, 4), 0), lambda f, x: f(x(3, 4), 1.5)),
    Row("unstack", lambda f, x: f(x(2, 3, 4), axis=1)),
    Row("split array_split", lambda f, x: f(x(3, 4), 2, axis=1), lambda f, x: f(x(3, 4), [1, 7])),
    Row("hsplit vsplit", lambda f, x: f(x(4, 4), 2)),
    Row(
        "tile",
        lambda f, x: f(x(3, 4), (2, 2)),
        lambda f, x: f(x(3, 4), 1),
        lambda f, x: f(x(3), (2, 1)),
    ),
    Row(
        "repeat Array.repeat",
        lambda f, x: f(x(3, 4), 2, 1),
        lambda f, x: f(x(3, 4), [2, 0, 1, 1], 1),
        lambda f, x: f(x(3, 4), 2),
    ),
    Row("flip fliplr flipud rot90", lambda f, x: f(x(2, 3, 4))),
    Row(
        "roll",
        lambda f, x: f(x(3, 4), 1, 1),
        lambda f, x: f(x(3, 4), -5),
        lambda f, x: f(x(2, 3, 4), (1, 2), (0, 2)),
    ),
    Row(
        "pad",
        lambda f, x: f(x(3, 4), 1),
        lambda f, x: f(x(2, 3, 4), 1, "edge"),
        lambda f, x: f(x(3, 4), (2, 11), "reflect"),
        lambda f, x: f(x(3, 4), (9, 1), "wrap"),
        lambda f, x: f(x(3, 4), 1, "maximum"),
    ),
    Row("shares_memory may_share_memory", lambda f, x: f((a := x(3, 4))[:, 0], a[:, 1])),
    Row(
        "lib.stride_tricks.sliding_window_view sliding_window_view",
        lambda f, x: f(x(3, 4), 2, axis=1),
        model=np.lib.stride_tricks.sliding_window_view,
    ),
]
