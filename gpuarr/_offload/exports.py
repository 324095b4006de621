"""The names that this package gives to `gpuarr`."""
# mypy: implicit-reexport

from .kernel_arguments import LocalArray
from .program import Program
from .regions import data, present, update_device, update_host
from .user_elementwise import elementwise
