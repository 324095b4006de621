"""gpuarr arrays as Dask's chunks, on many devices and machines; see docs/dask.md.

Importing this module registers the chunk type and the array backend `"gpuarr"` with Dask.
"""

from ._interop.dask import backend as _backend  # noqa: F401 (registers itself)
from ._interop.dask.cluster import DevicePlugin, local_cluster

__all__ = ["DevicePlugin", "local_cluster"]
