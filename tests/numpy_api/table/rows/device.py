"""What gpuarr adds to NumPy: devices, evaluation, transfers and the user's own kernels."""

from .. import Elsewhere

ROWS = [
    Elsewhere("current_device device devices Array.device", "runtime/test_selection.py"),
    Elsewhere("evaluate profile", "runtime/test_profile.py"),
    Elsewhere("explain", "numpy_api/test_explain.py"),
    Elsewhere("Array.host Array.to_numpy", "core/test_sync.py"),
    Elsewhere("pinned_empty", "runtime/test_memory.py"),
    Elsewhere("from_pyopencl to_pyopencl synchronize Array.to_device", "interop/test_pyopencl.py"),
    Elsewhere("data present update_device update_host", "offload/test_regions.py"),
    Elsewhere("elementwise", "offload/test_user_elementwise.py"),
]
