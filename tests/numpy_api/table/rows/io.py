"""Input and output."""

import io

import numpy as np

from .. import Elsewhere, Row


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    file.seek(0)
    return file


ROWS = [
    Row("Array.tolist Array.tobytes", lambda f, x: f(x(3, 4))),
    Row("Array.item", lambda f, x: f(x(3, 4), 5), lambda f, x: f(x(3, 4), 1, 2)),
    Row("save", lambda f, x: np.load(saved(f, x(3, 4))).tolist()),
    Row("savez", lambda f, x: np.load(saved(f, u=x(3, 4)))["u"].tolist()),
    Row("load", lambda f, x: f(saved(np.save, np.asarray(x(3, 4))))),
    Elsewhere("Array.tofile", "interop/test_exchange.py"),
]
