"""The functions that `gpuarr.scipy` exports, composed from `_numpy` and the core's primitives."""
