"""`gpuarr selftest`."""
