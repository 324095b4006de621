"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .einsum import einsum, einsum_path
from .matmul import gemm, matmul
from .tensor_products import dot, inner, kron, outer, tensordot, vdot, vecdot
from .vector_products import cross, matvec, vecmat
