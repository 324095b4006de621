"""`gpuarr bench`: workloads timed on a device and in NumPy."""
