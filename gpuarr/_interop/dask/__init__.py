"""Dask. `import gpuarr` loads none of this, and Dask loads `sizes` while it starts."""
