"""Data regions, and the user's own kernels."""
