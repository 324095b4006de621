"""The functions of `gpuarr.scipy.ndimage`."""
