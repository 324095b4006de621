"""Input and output."""

import io
import pickle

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
    Row("Array.dumps", lambda f, x: pickle.loads(f(x(3, 4))).tolist()),
    Row("Array.dump", lambda f, x: pickle.load(saved(lambda file: f(x(3, 4), file))).tolist()),
    Row("save", lambda f, x: np.load(saved(f, x(3, 4))).tolist()),
    Row("savez savez_compressed", lambda f, x: np.load(saved(f, u=x(3, 4)))["u"].tolist()),
    Row("load", lambda f, x: f(saved(np.save, np.asarray(x(3, 4))))),
    Row("savetxt", lambda f, x: saved(f, x(3, 4), "%s", header="a b").read()),
    Row(
        "loadtxt genfromtxt",
        lambda f, x: f(["1,0,1", "0,1,1"], x.dtype, delimiter=","),
        lambda f, x: f(["1 2 3", "4 5 6"], usecols=(0, 2), unpack=True),
    ),
    Row("fromstring", lambda f, x: f("1 0 1", x.dtype, sep=" ")),
    Row(
        "frombuffer",
        lambda f, x: f(x(4).tobytes(), x.dtype),
        unlike={"writeable": "it is a copy"},
    ),
    Row("fromiter", lambda f, x: f((each for each in x(4)), x.dtype)),
    Row("array2string array_repr array_str", lambda f, x: f(x(3, 4), precision=1)),
    Row(
        "format_float_positional format_float_scientific",
        lambda f, x: f(x(3)[0] / 3),
        dtypes=["float32", "float16"],
    ),
    Row("base_repr binary_repr", lambda f, x: f(x.of([-11])[0], 8), dtypes=["int32"]),
    Elsewhere("fromfile fromregex asnumpy Array.get get_array_module", "numpy_api/test_files.py"),
    Elsewhere("Array.tofile", "interop/test_exchange.py"),
]
