"""The `gpuarr` command."""
