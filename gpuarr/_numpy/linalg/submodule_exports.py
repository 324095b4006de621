"""The names that this package gives to `gpuarr.linalg`."""
# mypy: implicit-reexport

from numpy.linalg import LinAlgError

from ..manipulation.shapes import matrix_transpose
from .eigen import eig, eigh, eigvals, eigvalsh
from .least_squares import lstsq, matrix_rank, pinv
from .matmul import matmul
from .norms import cond, matrix_norm, norm, vector_norm
from .orthogonal import qr, svd, svdvals
from .products import cross, diagonal, matrix_power, multi_dot, outer, trace
from .square import cholesky, det, inv, slogdet, solve
from .tensor_equations import tensorinv, tensorsolve
from .tensor_products import tensordot, vecdot
