"""Sparse matrices, and the iterative solvers that use them."""
