"""gpuarr arrays as Dask's chunks, on many devices and machines; see docs/dask.md.

Importing this module registers the chunk type and the array backend `"gpuarr"` with Dask.
"""

try:
    from ._interop.dask import backend as _backend  # noqa: F401 (registers itself)
    from ._interop.dask.cluster import DevicePlugin, local_cluster
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'gpuarr.dask needs Dask ({error}). Run `pip install "dask[array,distributed]"`.',
        name=error.name,
    ) from error

__all__ = ["DevicePlugin", "local_cluster"]
