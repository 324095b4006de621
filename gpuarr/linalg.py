"""Linear algebra on stacks of matrices; see docs/linalg.md."""

from numpy.linalg import LinAlgError

from ._functions.linalg.eigen import eig, eigh, eigvals, eigvalsh
from ._functions.linalg.least_squares import lstsq, matrix_rank, pinv
from ._functions.linalg.norms import cond, matrix_norm, norm, vector_norm
from ._functions.linalg.orthogonal import qr, svd, svdvals
from ._functions.linalg.products import cross, diagonal, matrix_power, multi_dot, outer, trace
from ._functions.linalg.square import cholesky, det, inv, slogdet, solve
from ._functions.linear_algebra import tensordot, vecdot
from ._functions.manipulation import matrix_transpose
from ._functions.matrix_product import matmul

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]
