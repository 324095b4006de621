"""NumPy arrays on any OpenCL device."""
