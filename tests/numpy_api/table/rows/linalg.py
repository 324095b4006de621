"""Linear algebra."""

import numpy as np

from .. import Elsewhere, Row


def moduli(factors):
    """Each vector of a decomposition is determined only up to its sign or phase."""
    return [abs(each) for each in factors]


def with_complex_results(function):
    def model(a):
        dtype, results = np.result_type(np.linalg.inv(a), np.complex64), function(a)
        if isinstance(results, tuple):
            return type(results)(*(each.astype(dtype) for each in results))
        return results.astype(dtype)

    return model


ROWS = [
    Row(
        "matmul linalg.matmul",
        lambda f, x: f(x(3, 4), x(4, 2)),
        lambda f, x: f(x(2, 3, 4), x(2, 4, 2)),
        lambda f, x: f(x(3, 4), x(4)),
    ),
    Row(
        "dot Array.dot",
        lambda f, x: f(x(3, 4), x(4, 2)),
        lambda f, x: f(x(3, 4), x(2, 4, 2)),
        lambda f, x: f(x(2, 3, 4), x(4, 2)),
        lambda f, x: f(x(3, 4), x()),
    ),
    Row(
        "inner vdot vecdot linalg.vecdot",
        lambda f, x: f(x(3, 4), x(3, 4)),
        lambda f, x: f(x(2, 3, 4), x(2, 3, 4)),
    ),
    Row("outer linalg.outer", lambda f, x: f(x(3), x(4))),
    Row("kron", lambda f, x: f(x(3, 4), x(2, 2)), lambda f, x: f(x(3, 4), x(2))),
    Row(
        "tensordot linalg.tensordot",
        lambda f, x: f(x(3, 4), x(4, 2), axes=1),
        lambda f, x: f(x(2, 3, 4), x(2, 5), axes=(0, 0)),
    ),
    Row(
        "einsum",
        lambda f, x: f("ij,jk", x(3, 4), x(4, 2)),
        lambda f, x: f("ij->ji", x(3, 4)),
        lambda f, x: f("ij,jk->ki", x(3, 4), x(4, 2)),
        lambda f, x: f("ijk->ki", x(2, 3, 4)),
        lambda f, x: f("ij,ij->ij", x(3, 4), x(3, 4)),
        lambda f, x: f("bij,bkj->bik", x(2, 3, 4), x(2, 5, 4)),
        unlike={"exact order": "only C order is worth a copy"},
    ),
    Row(
        "trace Array.trace linalg.trace",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4, 2), offset=1),
    ),
    Row("linalg.cross", lambda f, x: f(x(4, 3), x(4, 3)), lambda f, x: f(x(3, 4), x(3, 4), axis=0)),
    Row("linalg.multi_dot", lambda f, x: f([x(3, 4), x(4, 2), x(2, 3)])),
    Row(
        "linalg.matrix_power",
        lambda f, x: f(x(3, 3), 3),
        lambda f, x: f(x.definite(2), -1),
        lambda f, x: f(x(2, 3, 3), 0),
        lambda f, x: f(x(3, 3), 1),
    ),
    Row(
        "linalg.inv linalg.det linalg.slogdet linalg.cholesky linalg.cond linalg.eigvalsh",
        lambda f, x: f(x.definite()),
        lambda f, x: f(x.definite(2, 2)),
        unlike={"exact order": "a stack of results is in C order"},
    ),
    Row("linalg.cholesky", lambda f, x: f(x.definite(), upper=True)),
    Row(
        "linalg.solve",
        lambda f, x: f(x.definite(), x(3, 2)),
        lambda f, x: f(x.definite(), x(2, 3, 2)),
        lambda f, x: f(x.definite(2), x.of([1, 2, 3])),
    ),
    Row("linalg.lstsq", lambda f, x: f(x(5, 2), x(5, 3)), lambda f, x: f(x(5, 2), x(5))),
    Row(
        "linalg.qr linalg.svdvals linalg.pinv linalg.matrix_rank",
        lambda f, x: f(x(4, 3)),
        lambda f, x: f(x(2, 3, 4)),
    ),
    Row(
        "linalg.svd",
        lambda f, x: moduli(f(x(4, 3), False)),
        lambda f, x: f(x(2, 3, 4), compute_uv=False),
    ),
    Row("linalg.eigh", lambda f, x: moduli(f(x.definite(2)))),
    Row(
        "linalg.eig",
        lambda f, x: moduli(f(x.definite(2))),
        model=with_complex_results(np.linalg.eig),
    ),
    Row(
        "linalg.eigvals",
        lambda f, x: f(x.definite(2)),
        model=with_complex_results(np.linalg.eigvals),
    ),
    Row(
        "linalg.norm",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), 1, 1),
        lambda f, x: f(x(3, 4), np.inf),
    ),
    Row(
        "linalg.vector_norm",
        lambda f, x: f(x(3, 4)),
        lambda f, x: f(x(2, 3, 4), axis=1, keepdims=True),
    ),
    Row("linalg.matrix_norm", lambda f, x: f(x(3, 4)), lambda f, x: f(x(2, 3, 4, 2), ord=1)),
    Elsewhere("gemm", "numpy_api/test_matrix_product.py"),
    Row(
        "cross",
        lambda f, x: f(x(4, 3), x(3)),
        lambda f, x: f(x(3, 4), x(4, 3), axisa=0, axisc=0),
    ),
    Row(
        "matvec",
        lambda f, x: f(x(2, 3, 4), x(2, 4)),
        lambda f, x: f(x(3, 4), x(5, 4)),
        lambda f, x: f(x(2, 4, 3), x(4), axes=[(2, 1), 0, 0]),
        unlike={"exact order": "a stack of results is in C order"},
    ),
    Row(
        "vecmat",
        lambda f, x: f(x(2, 3), x(2, 3, 4)),
        lambda f, x: f(x(3), x(3, 4)),
        unlike={"exact order": "a stack of results is in C order"},
    ),
    Row(
        "matmul",
        lambda f, x: f(x(3, 4, 2), x(4, 5, 2), axes=[(0, 1), (0, 1), (0, 1)]),
        lambda f, x: f(x(3, 4), x(3), axes=[(1, 0), 0, 0]),
        lambda f, x: f(x(3, 4), x(4, 2), order="F"),
        lambda f, x: f(x(3, 4, dtype="int32"), x(4, 2), dtype="float32", casting="unsafe"),
        dtypes=("float32",),
    ),
    Row(
        "vecdot",
        lambda f, x: f(x(3, 4), x(3, 4), axis=0, keepdims=True),
        lambda f, x: f(x(3, 4), x(4, 3), axes=[0, 1]),
        dtypes=("float32",),
    ),
    Row("einsum", lambda f, x: f("ij,jk", x(3, 4), x(4, 2), order="F"), dtypes=("float32",)),
    Row("einsum_path", lambda f, x: f("ij,jk,kl", x(2, 3), x(3, 9), x(9, 2)), dtypes=("float32",)),
    Row("linalg.qr", lambda f, x: f(x(4, 3), "raw"), dtypes=("float32",)),
    Row("linalg.tensorinv", lambda f, x: f(x.definite()[:, None], 2)),
    Row(
        "linalg.tensorsolve",
        lambda f, x: f(x.definite()[:, None], x.of([[1], [2], [3]])),
        lambda f, x: f(x.definite(), x.of([1, 2, 3]), axes=(0,)),
    ),
]
