"""Linear algebra on stacks of matrices; see docs/linalg.md."""

from numpy.linalg import LinAlgError

from ._numpy.linalg.eigen import eig, eigh, eigvals, eigvalsh
from ._numpy.linalg.least_squares import lstsq, matrix_rank, pinv
from ._numpy.linalg.matmul import matmul
from ._numpy.linalg.norms import cond, matrix_norm, norm, vector_norm
from ._numpy.linalg.orthogonal import qr, svd, svdvals
from ._numpy.linalg.products import cross, diagonal, matrix_power, multi_dot, outer, trace
from ._numpy.linalg.square import cholesky, det, inv, slogdet, solve
from ._numpy.linalg.tensor_products import tensordot, vecdot
from ._numpy.manipulation.shapes import matrix_transpose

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
