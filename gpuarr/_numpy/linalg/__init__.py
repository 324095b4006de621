"""The functions of `gpuarr.linalg`; docs/linalg.md says where each step runs."""
